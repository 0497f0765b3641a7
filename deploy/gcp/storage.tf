locals {
  buckets = { for kind, name in local.migration.buckets : kind => name if name != null }

  bucket_roles = {
    read   = ["objectViewer", "legacyBucketReader"]
    append = ["objectViewer", "legacyBucketReader", "objectCreator"]
    write  = ["objectUser", "legacyBucketReader"]
  }
  bucket_users = merge(
    local.holders,
    { for member in var.incoming_writers : "writer ${member}" => { member = member, buckets = { incoming = "write" } } },
    { for account in compact([var.snowflake_service_account]) : "snowflake" => { member = "serviceAccount:${account}", buckets = { staging = "write" } } },
  )
  bucket_grants = flatten([
    for holder, rights in local.bucket_users : [
      for kind, level in rights.buckets : [
        for role in local.bucket_roles[level] : { key = "${holder} ${kind} ${role}", kind = kind, role = role, member = rights.member }
      ] if contains(keys(local.buckets), kind)
    ]
  ])

  pointer_buckets = setsubtract(flatten(regexall("\"pointer\":\"gs://([^/]+)/", jsonencode(local.migration))), values(local.buckets))
}

resource "google_storage_bucket" "bucket" {
  for_each = local.buckets

  project                     = local.project
  name                        = each.value
  location                    = local.location
  labels                      = local.labels
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  depends_on                  = [google_project_service.api]

  # With versioning, a retained log entry could still be made noncurrent.
  versioning {
    enabled = each.key == "incoming"
  }

  dynamic "retention_policy" {
    for_each = each.key == "log" ? [1] : []
    content {
      retention_period = var.log_retention_days * 86400
    }
  }

  # A staged file that is deleted must not be kept, and billed, for another week.
  dynamic "soft_delete_policy" {
    for_each = each.key == "staging" ? [1] : []
    content {
      retention_duration_seconds = 0
    }
  }

  # Never the whole bucket: it also has the pointer, the dead letters and the files that wait to be loaded.
  dynamic "lifecycle_rule" {
    for_each = each.key == "staging" ? [1] : []
    content {
      action {
        type = "Delete"
      }
      condition {
        age            = 14
        matches_prefix = ["${local.name}/batches/", "${local.name}/proofs/"]
      }
    }
  }

  dynamic "lifecycle_rule" {
    for_each = each.key == "log" ? [] : [1]
    content {
      action {
        type = "AbortIncompleteMultipartUpload"
      }
      condition {
        age = 2
      }
    }
  }
}

resource "google_storage_bucket_iam_member" "grant" {
  for_each = { for grant in local.bucket_grants : grant.key => grant }

  bucket = google_storage_bucket.bucket[each.value.kind].name
  role   = "roles/storage.${each.value.role}"
  member = each.value.member
}

resource "google_storage_bucket_iam_member" "pointer" {
  for_each = local.pointer_buckets

  bucket = each.key
  role   = "roles/storage.objectUser"
  member = local.accounts["cutover-coordinator"]
}

data "google_storage_project_service_account" "agent" {
  project    = local.project
  depends_on = [google_project_service.api]
}

resource "google_storage_notification" "arrival" {
  for_each = { for kind, prefix in { staging = "${local.name}/batches/", incoming = null } : kind => prefix if contains(keys(local.buckets), kind) }

  bucket             = google_storage_bucket.bucket[each.key].name
  topic              = google_pubsub_topic.topic["staged-files"].id
  event_types        = ["OBJECT_FINALIZE"]
  object_name_prefix = each.value
  payload_format     = "JSON_API_V1"
  depends_on         = [google_pubsub_topic_iam_binding.publishers]
}
