output "service_accounts" {
  description = "Each service's identity."
  value       = local.accounts
}

output "topics" {
  description = "The topics to subscribe to."
  value       = { for kind, topic in google_pubsub_topic.topic : kind => topic.id }
}

output "add_snowflake_key" {
  description = "The command that gives the services their Snowflake key."
  value       = "gcloud secrets versions add ${local.snowflake_key} --project=${local.project} --data-file=snowflake-key.p8"
}

output "dashboard" {
  description = "The Cloud Monitoring dashboard."
  value       = "https://console.cloud.google.com/monitoring/dashboards/builder/${basename(google_monitoring_dashboard.migration.id)}?project=${local.project}"
}
