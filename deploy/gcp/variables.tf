variable "migration_file" {
  description = "The migration file. It gives the name, the project, the locations, the buckets and the topics' prefix."
  type        = string
}

variable "region" {
  description = "Where the functions, the tick and the secrets are. It must be among the file's allowed_locations."
  type        = string
}

variable "operators" {
  description = "Who may send commands and run the command line, such as user:ADDRESS or group:ADDRESS."
  type        = list(string)

  validation {
    condition     = alltrue([for member in var.operators : can(regex("^(user|group|serviceAccount):.+@.+$", member))])
    error_message = "Give each operator as user:ADDRESS, group:ADDRESS or serviceAccount:ADDRESS."
  }
}

variable "target_datasets" {
  description = "The datasets that tables are copied into. The services may not create datasets, so list each."
  type        = list(string)
}

variable "serving_datasets" {
  description = "Those in which a cutover makes its serving views."
  type        = list(string)
  default     = []
}

variable "checked_datasets" {
  description = "Other people's datasets, which checks and smoke tests read."
  type        = list(string)
  default     = []
}

variable "existing_datasets" {
  description = "Target, serving or intake datasets that exist already, and only get grants."
  type        = list(string)
  default     = []
}

variable "snowflake_service_account" {
  description = "STORAGE_GCP_SERVICE_ACCOUNT of DESC STORAGE INTEGRATION. Nothing can be unloaded without it."
  type        = string
  default     = null
}

variable "incoming_writers" {
  description = "Who may put files into the incoming bucket."
  type        = list(string)
  default     = []
}

variable "functions_dir" {
  description = "A folder with SERVICE.jar for each service. By default: the package's, or else the checkout's build."
  type        = string
  default     = null
}

variable "max_instances" {
  description = "Of each function. Each works on as many tables at once as the file's concurrency says."
  type        = number
  default     = 2
}

variable "log_retention_days" {
  description = "For so long no entry of the state event log can be deleted or replaced."
  type        = number
  default     = 400
}

variable "alert_emails" {
  description = "Who is told of alerts."
  type        = list(string)
  default     = []
}

variable "notification_channels" {
  description = "Existing Cloud Monitoring channels that are told too, by their full names."
  type        = list(string)
  default     = []
}

variable "lag_alert_seconds" {
  description = "The lag of any table at which the alert is raised."
  type        = number
  default     = 3600
}

variable "billing_export" {
  description = "The standard usage cost export, for the cost views: PROJECT.DATASET.TABLE, and its dataset's location."
  type        = object({ table = string, location = string })
  default     = null

  validation {
    condition     = var.billing_export == null || can(regex("^[\\w.:-]+\\.\\w+\\.\\w+$", var.billing_export.table))
    error_message = "Give billing_export.table as PROJECT.DATASET.TABLE."
  }
}

variable "labels" {
  description = "Labels for everything, beside snowmelt = NAME."
  type        = map(string)
  default     = {}
}
