# A whole configuration for a Prometheus on the server's own machine.
# The alerts and the dashboard expect the job to be named superserver.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: superserver
    static_configs:
      - targets: ["127.0.0.1:9734"]
      # In a cluster, list every gateway and manager here, standbys too. A manager's port is 9735.
