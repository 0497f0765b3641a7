data "google_project" "this" {
  project_id = local.project
  depends_on = [google_project_service.api]
}

locals {
  pubsub_agent = "serviceAccount:service-${data.google_project.this.number}@gcp-sa-pubsub.iam.gserviceaccount.com"
  topics       = toset(flatten([for settings in values(local.services) : concat(keys(settings.receives), settings.publishes)]))
  agents = {
    dead-letters = [local.pubsub_agent]
    staged-files = ["serviceAccount:${data.google_storage_project_service_account.agent.email_address}"]
  }
  triggers = merge([
    for service, settings in local.services : {
      for topic, filter in settings.receives : "${service}-${topic}" => { service = service, topic = topic, filter = filter }
    }
  ]...)
  # What comes from the dead-letter topic has nowhere further to go.
  dead_lettered = { for name, trigger in local.triggers : name => trigger if trigger.topic != "dead-letters" }
}

resource "google_pubsub_topic" "topic" {
  for_each = local.topics

  project    = local.project
  name       = "${try(local.google.topic_prefix, "")}${each.key}"
  labels     = local.labels
  depends_on = [google_project_service.api]

  message_storage_policy {
    allowed_persistence_regions = [for location in local.allowed : location if strcontains(location, "-")]
  }
}

# A binding, so that applying takes the role from anyone else who was given it on the topic.
resource "google_pubsub_topic_iam_binding" "publishers" {
  for_each = local.topics

  project = local.project
  topic   = google_pubsub_topic.topic[each.key].name
  role    = "roles/pubsub.publisher"
  members = concat([for rights in values(local.holders) : rights.member if contains(rights.publishes, each.key)], lookup(local.agents, each.key, []))
}

# Our own, since one that Eventarc makes has a deadline of ten seconds, and takes no dead-letter topic from Terraform.
resource "google_pubsub_subscription" "trigger" {
  for_each = local.triggers

  project              = local.project
  name                 = "snowmelt-${local.name}-${each.key}-push"
  topic                = google_pubsub_topic.topic[each.value.topic].id
  filter               = each.value.filter
  labels               = local.labels
  ack_deadline_seconds = 600
  depends_on           = [google_cloud_run_service_iam_binding.invoker, google_service_account_iam_member.push]

  push_config {
    push_endpoint = google_cloudfunctions2_function.service[each.value.service].service_config[0].uri
    oidc_token {
      service_account_email = trimprefix(local.accounts[each.value.service], "serviceAccount:")
    }
  }

  retry_policy {
    minimum_backoff = "10s"
    maximum_backoff = "300s"
  }

  dynamic "dead_letter_policy" {
    for_each = contains(keys(local.dead_lettered), each.key) ? [1] : []
    content {
      dead_letter_topic     = google_pubsub_topic.topic["dead-letters"].id
      max_delivery_attempts = 12
    }
  }

  expiration_policy {
    ttl = ""
  }
}

# Without this and its right to publish there, Pub/Sub takes the policy and forwards nothing.
resource "google_pubsub_subscription_iam_member" "forwarder" {
  for_each = local.dead_lettered

  project      = local.project
  subscription = google_pubsub_subscription.trigger[each.key].name
  role         = "roles/pubsub.subscriber"
  member       = local.pubsub_agent
}

resource "google_service_account_iam_member" "push" {
  for_each = local.services

  service_account_id = google_service_account.service[each.key].name
  role               = "roles/iam.serviceAccountOpenIdTokenCreator"
  member             = local.pubsub_agent
}

resource "google_cloud_scheduler_job" "tick" {
  project  = local.project
  region   = var.region
  name     = "snowmelt-${local.name}-tick"
  schedule = "* * * * *"

  pubsub_target {
    topic_name = google_pubsub_topic.topic["commands"].id
    attributes = { type = "tick", migration = local.name }
    data       = base64encode(jsonencode({ specversion = "1.0", id = "tick", source = "snowmelt/${local.name}", type = "tick" }))
  }
}
