import re

from support import BINARY, REPOSITORY, get, run


def test_promtool_accepts_the_configuration_and_the_alerts_fire():
    run("promtool", "check", "config", "deploy/prometheus/prometheus.yaml")
    run("promtool", "test", "rules", "deploy/prometheus/alerts_test.yaml")


def test_the_alerts_use_metrics_that_the_server_has(server):
    run(BINARY, "status", "--server", server.address)
    page = get(server.metrics, "/metrics")
    names = re.findall(
        r"perfectplay_\w+", (REPOSITORY / "deploy/prometheus/alerts.yaml").read_text()
    )
    assert names
    assert [name for name in names if f"\n{name}" not in page] == []
