# For the services of docker-compose.yml. Under `onbook up` all share one set of metrics, so scrape only the console.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: onbook
    static_configs:
      - targets: ["gateway:4780", "console:4781", "coach:4782", "projector:4783", "analytics:4784"]
