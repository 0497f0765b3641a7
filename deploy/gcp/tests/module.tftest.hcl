mock_provider "google" {
  mock_data "google_project" {
    defaults = { number = "42" }
  }
  mock_data "google_storage_project_service_account" {
    defaults = { email_address = "storage@agent.example.com" }
  }
  mock_resource "google_service_account" {
    defaults = { name = "projects/acme-data/serviceAccounts/any-account@acme-data.iam.gserviceaccount.com" }
  }
  mock_resource "google_pubsub_topic" {
    defaults = { id = "projects/acme-data/topics/any" }
  }
}

mock_provider "archive" {}

variables {
  migration_file            = "example/migration.yaml"
  region                    = "europe-west4"
  operators                 = ["group:data@example.com"]
  target_datasets           = ["PUBLIC"]
  snowflake_service_account = "snowflake@example.com"
  billing_export            = { table = "billing.export.gcp_billing_export_v1_0", location = "EU" }
}

run "deploys" {
  assert {
    condition = length(google_cloudfunctions2_function.service) == 5 && alltrue([
      for service, function in google_cloudfunctions2_function.service :
      function.service_config[0].ingress_settings == "ALLOW_INTERNAL_ONLY"
      && startswith(function.service_config[0].service_account_email, service)
      && google_cloud_run_service_iam_binding.invoker[service].members == toset(["serviceAccount:${function.service_config[0].service_account_email}"])
    ])
    error_message = "Each of five functions must run as its own account, which alone may call it."
  }

  assert {
    condition = toset([for member in google_pubsub_topic_iam_binding.publishers["commands"].members : regex("^\\w+:[a-z]+", member)]) == toset([
      "group:data", "serviceAccount:unload", "serviceAccount:reconciler", "serviceAccount:cutover",
    ])
    error_message = "Only operators, and the three services that answer them, may publish on commands."
  }

  assert {
    condition = length(google_pubsub_subscription.trigger) == 13 && alltrue([
      for name, subscription in google_pubsub_subscription.trigger :
      subscription.ack_deadline_seconds == 600 && (
        name == "reconciler-dead-letters"
        || (length(subscription.dead_letter_policy) == 1 && try(google_pubsub_subscription_iam_member.forwarder[name].subscription, "") == subscription.name)
      )
    ]) && contains(google_pubsub_topic_iam_binding.publishers["dead-letters"].members, "serviceAccount:service-42@gcp-sa-pubsub.iam.gserviceaccount.com")
    error_message = "Each trigger needs its dead-letter policy, and Pub/Sub the two rights to carry it out."
  }

  assert {
    condition = (
      length(google_storage_bucket.bucket["log"].retention_policy) == 1
      && !google_storage_bucket.bucket["log"].versioning[0].enabled
      && google_storage_bucket.bucket["incoming"].versioning[0].enabled
      && one(google_storage_bucket.bucket["staging"].lifecycle_rule[0].condition).matches_prefix == tolist(["shop/batches/", "shop/proofs/"])
      && keys(google_storage_notification.arrival) == ["incoming", "staging"]
    )
    error_message = "The buckets lack their retention, versions, lifecycle or notifications."
  }

  assert {
    condition     = !anytrue([for grant in google_storage_bucket_iam_member.grant : grant.bucket == "acme-shop-log" && grant.role == "roles/storage.objectUser"])
    error_message = "Nobody may delete from the log."
  }

  assert {
    condition = toset([for grant in google_bigquery_dataset_access.grant : "${regex("^[a-z]+", coalesce(grant.group_by_email, grant.user_by_email))} ${grant.role}" if grant.dataset_id == "PUBLIC"]) == toset([
      "data READER", "reconciler READER", "unload WRITER", "cdc WRITER", "cutover OWNER",
    ])
    error_message = "A target dataset has other grants than it should."
  }

  assert {
    condition = toset([for grant in google_secret_manager_secret_iam_member.named : regex("^\\w+:([a-z]+)", grant.member)[0] if grant.secret_id == "snowmelt-shop-snowflake-key"]) == toset([
      "data", "unload", "reconciler", "cutover",
    ]) && keys(google_secret_manager_secret_iam_member.pointer) == ["acme-data/warehouse-pointer"]
    error_message = "The loader and the applier must not get the Snowflake key."
  }

  assert {
    condition = keys(google_bigquery_dataset.dataset) == ["PUBLIC", "raw", "snowmelt_shop", "snowmelt_shop_costs"] && alltrue([
      for thing in concat(values(google_bigquery_dataset.dataset), values(google_storage_bucket.bucket), values(google_pubsub_topic.topic), values(google_pubsub_subscription.trigger), values(google_cloudfunctions2_function.service), values(google_secret_manager_secret.secret)) :
      thing.labels.snowmelt == "shop"
    ])
    error_message = "A dataset is missing, or something has no label."
  }

  assert {
    condition     = alltrue([for topic in google_pubsub_topic.topic : toset(topic.message_storage_policy[0].allowed_persistence_regions) == toset(["europe-west4"])])
    error_message = "Messages must stay in the allowed regions."
  }

  assert {
    condition     = alltrue([for alert in google_monitoring_alert_policy.alert : strcontains(alert.documentation[0].content, "snowmelt ")])
    error_message = "Each alert must carry its runbook entry."
  }
}

run "refuses_a_region_that_is_not_allowed" {
  command = plan

  variables {
    region = "us-central1"
  }

  expect_failures = [terraform_data.settings]
}

run "refuses_costs_in_a_location_that_is_not_allowed" {
  command = plan

  variables {
    billing_export = { table = "billing.export.gcp_billing_export_v1_0", location = "US" }
  }

  expect_failures = [terraform_data.settings]
}

run "refuses_a_public_operator" {
  command = plan

  variables {
    operators = ["allAuthenticatedUsers"]
  }

  expect_failures = [var.operators]
}
