locals {
  work_dataset = "snowmelt_${replace(local.name, "-", "_")}"
  datasets = {
    work    = [local.work_dataset]
    target  = var.target_datasets
    serving = var.serving_datasets
    intake  = [for intake in try(values(local.migration.incoming), []) : split(".", intake.target)[0]]
    checked = var.checked_datasets
    costs   = var.billing_export == null ? [] : ["${local.work_dataset}_costs"]
  }
  dataset_roles = { read = "READER", write = "WRITER", own = "OWNER" }
  dataset_grants = distinct(flatten([
    for holder, rights in local.holders : [
      for kind, level in rights.datasets : [
        for dataset in local.datasets[kind] : { holder = holder, dataset = dataset, role = local.dataset_roles[level] }
      ]
    ]
  ]))
  project_grants = flatten([
    for holder, rights in local.holders : [
      for role in compact(["jobUser", rights.history ? "resourceViewer" : ""]) : { holder = holder, role = role }
    ]
  ])
}

resource "google_bigquery_dataset" "dataset" {
  for_each = setsubtract(flatten([for kind, names in local.datasets : names if kind != "checked"]), var.existing_datasets)

  project             = local.project
  dataset_id          = each.key
  location            = contains(local.datasets.costs, each.key) ? var.billing_export.location : local.location
  is_case_insensitive = true
  labels              = local.labels
  depends_on          = [google_project_service.api]

  # Left out, the project's viewers could read the dataset and its editors write to it.
  access {
    role          = "OWNER"
    special_group = "projectOwners"
  }

  lifecycle {
    ignore_changes = [access]
  }
}

# Not google_bigquery_dataset_iam_member, which removes a dataset's authorized views.
resource "google_bigquery_dataset_access" "grant" {
  for_each = { for grant in local.dataset_grants : "${grant.holder} ${grant.dataset} ${grant.role}" => grant }

  project        = local.project
  dataset_id     = each.value.dataset
  role           = each.value.role
  user_by_email  = startswith(each.value.holder, "group:") ? null : split(":", local.holders[each.value.holder].member)[1]
  group_by_email = startswith(each.value.holder, "group:") ? trimprefix(each.value.holder, "group:") : null
  depends_on     = [google_bigquery_dataset.dataset]
}

resource "google_project_iam_member" "bigquery" {
  for_each = { for grant in local.project_grants : "${grant.holder} ${grant.role}" => grant }

  project = local.project
  role    = "roles/bigquery.${each.value.role}"
  member  = local.holders[each.value.holder].member
}

# The checklist lists a target's row access policies. The predefined roles that may do so may also write to it.
resource "google_project_iam_custom_role" "policy_lister" {
  project     = local.project
  role_id     = "snowmeltPolicyLister_${local.suffix}"
  title       = "Snowmelt ${local.name}: list row access policies"
  permissions = ["bigquery.rowAccessPolicies.list"]
  depends_on  = [google_project_service.api]
}

resource "google_project_iam_member" "policy_lister" {
  for_each = toset(var.operators)

  project = local.project
  role    = google_project_iam_custom_role.policy_lister.name
  member  = each.key
}

resource "google_bigquery_table" "costs" {
  for_each = var.billing_export == null ? {} : {
    migration = "EXISTS (SELECT 1 FROM UNNEST(labels) AS label WHERE label.key IN ('snowmelt', 'snowmelt_console') AND label.value = '${local.name}')"
    platform  = "STARTS_WITH(service.description, 'BigQuery')"
  }

  project             = local.project
  dataset_id          = google_bigquery_dataset.dataset[one(local.datasets.costs)].dataset_id
  table_id            = each.key
  labels              = local.labels
  deletion_protection = false

  view {
    use_legacy_sql = false
    query          = templatefile("${path.module}/costs.sql.tftpl", { export = var.billing_export.table, condition = each.value })
  }
}
