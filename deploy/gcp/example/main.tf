terraform {
  required_version = ">= 1.8"
}

module "snowmelt" {
  source = "./.."

  migration_file            = "${path.module}/migration.yaml"
  region                    = "europe-west4"
  operators                 = ["group:data-platform@example.com"]
  target_datasets           = ["PUBLIC"]
  snowflake_service_account = "abcdefghij@gcpeuropewest4-1-0000.iam.gserviceaccount.com"
  alert_emails              = ["on-call@example.com"]
}
