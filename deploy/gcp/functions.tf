locals {
  root = "${path.module}/../.."
  jars = {
    for service in keys(local.services) : service => (
      var.functions_dir != null ? "${var.functions_dir}/${service}.jar" :
      fileexists("${local.root}/functions/${service}.jar") ? "${local.root}/functions/${service}.jar" :
      "${local.root}/services/${service}/target/deployment/${service}-0.1.0-runner.jar"
    )
  }
}

# Given one jar and no pom.xml, the build only adds Google's invoker.
data "archive_file" "function" {
  for_each = local.jars

  type        = "zip"
  source_file = each.value
  output_path = "${path.root}/.terraform/snowmelt/${each.key}.zip"

  lifecycle {
    precondition {
      condition     = fileexists(each.value)
      error_message = "There is no ${each.value}. In the checkout, run: ./mvnw package -DskipTests"
    }
  }
}

resource "google_storage_bucket" "source" {
  project                     = local.project
  name                        = "${local.project}-snowmelt-${local.suffix}-source"
  location                    = var.region
  labels                      = local.labels
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true
  depends_on                  = [google_project_service.api]
}

resource "google_storage_bucket_object" "function" {
  for_each = data.archive_file.function

  bucket = google_storage_bucket.source.name
  name   = "${each.key}-${each.value.output_md5}.zip"
  source = each.value.output_path
}

# The default build account is an editor of the project, or has no role at all.
resource "google_service_account" "build" {
  project      = local.project
  account_id   = "snowmelt-build-${local.suffix}"
  display_name = "Snowmelt ${local.name}: builds the functions"
  depends_on   = [google_project_service.api]
}

resource "google_project_iam_member" "build" {
  for_each = toset(["logging.logWriter", "artifactregistry.writer", "storage.objectViewer"])

  project = local.project
  role    = "roles/${each.key}"
  member  = "serviceAccount:${google_service_account.build.account_id}@${local.project}.iam.gserviceaccount.com"

  # It must not read staged rows.
  dynamic "condition" {
    for_each = each.key == "storage.objectViewer" ? [1] : []
    content {
      title      = "Only the functions' sources"
      expression = join(" || ", [for prefix in ["gcf-v2-sources-", "gcf-v2-uploads-", "run-sources-"] : "resource.name.startsWith('projects/_/buckets/${prefix}')"])
    }
  }
}

resource "google_cloudfunctions2_function" "service" {
  for_each = local.services

  project    = local.project
  location   = var.region
  name       = "snowmelt-${local.name}-${each.key}"
  labels     = merge(local.labels, { snowmelt_service = each.key })
  depends_on = [google_project_iam_member.build, google_secret_manager_secret_iam_member.migration]

  build_config {
    runtime         = "java21"
    entry_point     = "dev.snowmelt.function.PushFunction"
    service_account = google_service_account.build.name
    source {
      storage_source {
        bucket = google_storage_bucket.source.name
        object = google_storage_bucket_object.function[each.key].name
      }
    }
  }

  service_config {
    service_account_email            = trimprefix(local.accounts[each.key], "serviceAccount:")
    ingress_settings                 = "ALLOW_INTERNAL_ONLY"
    timeout_seconds                  = 600
    available_cpu                    = "1"
    available_memory                 = "1Gi"
    max_instance_count               = var.max_instances
    max_instance_request_concurrency = 100

    environment_variables = {
      SNOWMELT_MIGRATION         = "/etc/snowmelt/migration.yaml"
      SNOWFLAKE_DISABLE_MINICORE = "true"
      JAVA_TOOL_OPTIONS          = local.deployed.java_options
    }

    # A numbered version, so that an edit of the file makes a new revision.
    secret_volumes {
      project_id = local.project
      secret     = google_secret_manager_secret.secret["migration"].secret_id
      mount_path = "/etc/snowmelt"
      versions {
        path    = "migration.yaml"
        version = google_secret_manager_secret_version.migration.version
      }
    }
  }
}

# A binding, so that applying takes the role from anyone else, allUsers too.
resource "google_cloud_run_service_iam_binding" "invoker" {
  for_each = local.services

  project  = local.project
  location = var.region
  service  = google_cloudfunctions2_function.service[each.key].name
  role     = "roles/run.invoker"
  members  = [local.accounts[each.key]]
}
