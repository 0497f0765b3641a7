locals {
  snowflake_key = "snowmelt-${local.name}-snowflake-key"

  # Each secret that a section of the migration file names, as its project and id.
  named_secrets = {
    for section in ["connections", "report", "cutover"] :
    section => regexall("\"secret: ?projects/([^/\"]+)/secrets/([^/\"]+)", jsonencode(try(local.migration[section], {})))
  }
  secret_grants = distinct(flatten([
    for holder, rights in local.holders : [
      for section in rights.secrets : [for secret in local.named_secrets[section] : { holder = holder, project = secret[0], id = secret[1] }]
    ]
  ]))
  pointer_secrets = regexall("\"pointer\":\"secret: ?projects/([^/\"]+)/secrets/([^/\"]+)", jsonencode(local.migration))
}

# The key's version is added by hand, so that it is never in Terraform's state.
resource "google_secret_manager_secret" "secret" {
  for_each = { migration = "snowmelt-${local.name}-migration", snowflake_key = local.snowflake_key }

  project    = local.project
  secret_id  = each.value
  labels     = local.labels
  depends_on = [google_project_service.api]

  replication {
    user_managed {
      replicas {
        location = var.region
      }
    }
  }
}

resource "google_secret_manager_secret_version" "migration" {
  secret          = google_secret_manager_secret.secret["migration"].id
  secret_data     = file(var.migration_file)
  deletion_policy = "ABANDON"
}

resource "google_secret_manager_secret_iam_member" "migration" {
  for_each = local.services

  project   = local.project
  secret_id = google_secret_manager_secret.secret["migration"].secret_id
  role      = "roles/secretmanager.secretAccessor"
  member    = local.accounts[each.key]
}

resource "google_secret_manager_secret_iam_member" "named" {
  for_each = { for grant in local.secret_grants : "${grant.holder} ${grant.project}/${grant.id}" => grant }

  project    = each.value.project
  secret_id  = each.value.id
  role       = "roles/secretmanager.secretAccessor"
  member     = local.holders[each.value.holder].member
  depends_on = [google_secret_manager_secret.secret]
}

resource "google_secret_manager_secret_iam_member" "pointer" {
  for_each = { for secret in local.pointer_secrets : join("/", secret) => secret }

  project   = each.value[0]
  secret_id = each.value[1]
  role      = "roles/secretmanager.secretVersionAdder"
  member    = local.accounts["cutover-coordinator"]
}
