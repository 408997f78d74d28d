resource "google_cloud_scheduler_job" "nightly" {
  name      = "ske-nightly-index"
  schedule  = var.schedule
  time_zone = "Etc/UTC"

  http_target {
    http_method = "POST"
    uri         = "https://dataflow.googleapis.com/v1b3/projects/${var.project}/locations/${var.region}/flexTemplates:launch"
    headers     = { "Content-Type" = "application/json" }

    oauth_token {
      service_account_email = google_service_account.scheduler.email
    }

    body = base64encode(jsonencode({
      launchParameter = {
        # One name for every night: Dataflow refuses a second job while the first runs.
        jobName              = "ske-nightly-index"
        containerSpecGcsPath = "${local.bucket}/template.json"
        parameters = {
          command = "index"
          input   = "${local.bucket}/corpus"
          output  = "${local.bucket}/index"
        }
        environment = {
          serviceAccountEmail = google_service_account.worker.email
          sdkContainerImage   = "${local.images}/cpu:${var.image_tag}"
          tempLocation        = "${local.bucket}/temp"
          stagingLocation     = "${local.bucket}/temp/staging"
          machineType         = "n2-standard-4"
          maxWorkers          = var.max_workers
        }
      }
    }))
  }

  depends_on = [google_project_service.needed]
}
