locals {
  migration = yamldecode(file(var.migration_file))
  google    = one([for connection in values(local.migration.connections) : connection if lower(connection.type) == "bigquery"])
  deployed  = yamldecode(file("${path.module}/services.yaml"))
  services  = local.deployed.services

  name     = local.migration.name
  project  = local.google.project
  location = local.google.location
  allowed  = [for location in try(local.google.allowed_locations, [local.location]) : lower(location)]
  labels   = merge(var.labels, { snowmelt = local.name })

  # A service account's id has at most 30 characters, so a hash stands for the migration's name.
  suffix   = substr(sha256(local.name), 0, 8)
  accounts = { for service, account in google_service_account.service : service => "serviceAccount:${account.account_id}@${local.project}.iam.gserviceaccount.com" }

  # What each service holds, and what the command line needs for doctor, plan, replay and cutover check.
  holders = merge(
    { for service, settings in local.services : service => merge(settings, { member = local.accounts[service] }) },
    { for member in var.operators : member => {
      member    = member
      publishes = ["commands", "batches"]
      buckets   = { log = "append", staging = "write", incoming = "read" }
      datasets  = { work = "own", target = "read", serving = "read", intake = "read", costs = "read" }
      history   = true
      secrets   = ["connections", "report", "cutover"]
    } },
  )

  outside = [
    for place in concat([local.location, var.region], var.billing_export == null ? [] : [var.billing_export.location]) :
    place if !contains(local.allowed, lower(place))
  ]
  unlisted_writers = [
    for service, settings in local.services : local.accounts[service]
    if try(settings.datasets.target, "") == "write" && !contains(try(local.migration.cutover.own_principals, []), local.accounts[service])
  ]
}

# Everything else depends on the APIs, and they on this, so nothing is made if it fails.
resource "terraform_data" "settings" {
  lifecycle {
    precondition {
      condition     = length(local.outside) == 0
      error_message = "${join(" and ", local.outside)} is not among the migration file's allowed_locations. Add it there, or choose a place that is."
    }
    precondition {
      condition     = length(regexall("\"(private_key|private_key_passphrase|token|password|url|secret)\":\"(file|env):", jsonencode(local.migration))) == 0
      error_message = "A function cannot read a file: or env: secret. Give each as secret:projects/${local.project}/secrets/NAME/versions/latest. This module makes ${local.snowflake_key} for the Snowflake key."
    }
    precondition {
      condition     = !can(local.google.endpoints)
      error_message = "The migration file has endpoints, as a sandbox's does. Remove them, or write a new file with `snowmelt init`."
    }
  }
}

check "own_principals" {
  assert {
    condition     = length(local.unlisted_writers) == 0
    error_message = "A cutover's checklist will take these for other writers. List them under cutover.own_principals: ${join(", ", local.unlisted_writers)}."
  }
}

resource "google_project_service" "api" {
  for_each = toset([
    "artifactregistry", "bigquery", "cloudbuild", "cloudfunctions", "cloudresourcemanager", "cloudscheduler", "iam",
    "logging", "monitoring", "pubsub", "run", "secretmanager", "storage",
  ])

  project            = local.project
  service            = "${each.key}.googleapis.com"
  disable_on_destroy = false
  depends_on         = [terraform_data.settings]
}

resource "google_service_account" "service" {
  for_each = local.services

  project      = local.project
  account_id   = "${each.key}-${local.suffix}"
  display_name = "Snowmelt ${local.name}: ${each.key}"
  depends_on   = [google_project_service.api]
}
