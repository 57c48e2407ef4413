rule_files: [alerts.yaml]

scrape_configs:
  - job_name: perfectplay
    scrape_interval: 15s
    # On Kubernetes the name is perfectplay-replicas.perfectplay.svc.
    dns_sd_configs:
      - names: [replica]
        type: A
        port: 9090
