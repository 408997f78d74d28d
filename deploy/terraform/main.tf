terraform {
  required_version = ">= 1.5"
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = "~> 7.0"
    }
  }
}

provider "google" {
  project = var.project
  region  = var.region
}

locals {
  bucket = "gs://${google_storage_bucket.data.name}"
  images = "${var.region}-docker.pkg.dev/${var.project}/${google_artifact_registry_repository.images.repository_id}"
}

resource "google_project_service" "needed" {
  for_each           = toset(["artifactregistry", "cloudscheduler", "compute", "dataflow", "iam", "logging", "storage"])
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
}

resource "google_storage_bucket" "data" {
  name                        = "${var.project}-ske"
  location                    = var.region
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"

  # Every night writes and deletes work files, and soft deletion would bill a week of each.
  soft_delete_policy {
    retention_duration_seconds = 0
  }

  lifecycle_rule {
    condition {
      age            = 7
      matches_prefix = ["temp/"]
    }
    action {
      type = "Delete"
    }
  }

  depends_on = [google_project_service.needed]
}

resource "google_artifact_registry_repository" "images" {
  repository_id = "ske"
  format        = "DOCKER"
  location      = var.region
  depends_on    = [google_project_service.needed]
}

output "bucket" {
  value = local.bucket
}

output "images" {
  value = local.images
}

output "worker_account" {
  value = google_service_account.worker.email
}
