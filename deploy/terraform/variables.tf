variable "project" {
  description = "The Google Cloud project's id."
  type        = string
}

variable "region" {
  description = "Where the bucket, the images and the workers live."
  type        = string
  default     = "us-central1"
}

variable "image_tag" {
  description = "The tag that the images were pushed with."
  type        = string
  default     = "0.1.0"
}

variable "schedule" {
  description = "When the index is brought up to date, in cron's notation and UTC."
  type        = string
  default     = "0 2 * * *"
}

variable "max_workers" {
  description = "The most machines that a night may use."
  type        = number
  default     = 10
}
