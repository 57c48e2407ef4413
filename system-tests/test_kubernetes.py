"""A real API server validates the manifests. No kubelet runs, so Docker stands in for the pods."""

import json
import os
import secrets
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from support import REPOSITORY, blocks, eventually, free_port, run

MIB = 1 << 20


@pytest.fixture(scope="module")
def kube(tmp_path_factory):
    """Runs the guide's commands in a copy of the clone, and gives the settings for kubectl."""
    folder, token = tmp_path_factory.mktemp("kube"), secrets.token_hex()
    store, peers, api = (free_port() for _ in range(3))
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    run("openssl", "genrsa", "-out", folder / "key", "2048")
    etcd = [
        *("etcd", "--unsafe-no-fsync", f"--listen-peer-urls=http://127.0.0.1:{peers}"),
        *(f"--{kind}-client-urls=http://127.0.0.1:{store}" for kind in ["listen", "advertise"]),
    ]
    apiserver = [
        *("kube-apiserver", f"--etcd-servers=http://127.0.0.1:{store}", f"--secure-port={api}"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--cert-dir=certificates"),
        *("--endpoint-reconciler-type=none", "--token-auth-file=tokens"),
        *("--service-account-key-file=key", "--service-account-signing-key-file=key"),
        *("--service-account-issuer=https://127.0.0.1", "--service-cluster-ip-range=10.0.0.0/24"),
    ]
    config = {
        "clusters": [{"name": "test", "cluster": {"server": f"https://127.0.0.1:{api}"}}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    config["clusters"][0]["cluster"]["certificate-authority"] = "certificates/apiserver.crt"
    (folder / "config").write_text(json.dumps(config))
    settings = {"cwd": folder, "env": os.environ | {"KUBECONFIG": str(folder / "config")}}
    for name in ["deploy/kubernetes", "examples"]:
        shutil.copytree(REPOSITORY / name, folder / name)

    with ExitStack() as stack, open(folder / "log", "w") as log:
        for words in [etcd, apiserver]:
            process = stack.enter_context(subprocess.Popen(words, cwd=folder, stderr=log))
            stack.callback(process.kill)
        ask = ["kubectl", "get", "--raw=/readyz"]
        eventually("the API server is ready", lambda: run(*ask, check=False, **settings) == "ok")
        steps = [block for block in blocks("deployment.md", "sh") if "kubectl apply" in block]
        strict = 'kubectl() { command kubectl "$@" --validate=strict --warnings-as-errors; }\n'
        assert len(steps) == 2
        run("sh", "-ec", strict + "".join(steps), **settings)
        yield settings


def pod_of(kube, name):
    found = run("kubectl", "get", "-n", "perfectplay", name, "-o", "json", **kube)
    return json.loads(found)["spec"]["template"]["spec"]


def test_everything_is_applied(kube):
    kinds = "deployments,services,horizontalpodautoscalers,poddisruptionbudgets,jobs"
    assert len(run("kubectl", "get", "-n", "perfectplay", kinds, "-o", "name", **kube).split()) == 6


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("periodSeconds", "periodSecs", "unknown field"),
        ("runAsNonRoot: true", "runAsNonRoot: false", "PodSecurity"),
    ],
)
def test_the_validation_can_fail(kube, right, wrong, complaint):
    broken = run("kubectl", "kustomize", "deploy/kubernetes").replace(right, wrong)
    words = [
        "kubectl",
        "apply",
        "-f",
        "-",
        "--dry-run=server",
        "--validate=strict",
        "--warnings-as-errors",
    ]
    ran = subprocess.run(words, input=broken, capture_output=True, text=True, **kube)
    assert ran.returncode != 0
    assert complaint in ran.stderr


def test_resources_and_grace_agree_with_the_flags(kube):
    pod = pod_of(kube, "deployment/perfectplay")
    [container] = pod["containers"]
    flags = dict(flag.removeprefix("--").split("=") for flag in container["args"][1:])
    workers, pile = int(flags["workers"]), int(flags["max-pile"])
    # The sum in docs/operations.md.
    needed = 2 * int(flags["table-memory"].removesuffix("MiB")) + 1.7 * pile**2 / MIB + 64 + 256
    needed += 32 * max(workers - 2, 0)
    # Kubernetes rewrites a quantity in the largest unit that divides it.
    limit = container["resources"]["limits"]["memory"]
    assert int(limit[:-2]) * {"Mi": 1, "Gi": 1024}[limit[-2:]] >= needed
    assert int(container["resources"]["requests"]["cpu"]) == workers
    pause = container["lifecycle"]["preStop"]["sleep"]["seconds"]
    assert pause + int(flags["drain"].removesuffix("s")) < pod["terminationGracePeriodSeconds"]


def docker_flags(kube, pod, folder):
    """Mounts for a pod's volumes, with the content that the API server holds."""
    mounts = {mount["name"]: mount["mountPath"] for mount in pod["containers"][0]["volumeMounts"]}
    for volume in pod["volumes"]:
        if "emptyDir" in volume:
            yield f"--tmpfs={mounts[volume['name']]}"
            continue
        if "secret" in volume:
            source, decode = f"secret/{volume['secret']['secretName']}", "| base64decode"
        else:
            source, decode = f"configmap/{volume['configMap']['name']}", ""
        ask, path = ["kubectl", "get", "-n", "perfectplay", source, "-o"], folder / volume["name"]
        path.mkdir(parents=True)
        for key in json.loads(run(*ask, "json", **kube))["data"]:
            template = f'go-template={{{{index .data "{key}" {decode}}}}}'
            (path / key).write_text(run(*ask, template, **kube))
        yield f"--volume={path}:{mounts[volume['name']]}:ro"


def test_the_job_grades_through_the_deployment(kube, image, tmp_path):
    network = f"perfectplay-test-pods-{os.getpid()}"

    def start(name, *flags):
        pod = pod_of(kube, name)
        flags = [*flags, *docker_flags(kube, pod, tmp_path / name), "--network", network]
        return run("docker", "run", "--read-only", *flags, image, *pod["containers"][0]["args"])

    with ExitStack() as stack:
        run("docker", "network", "create", network)
        stack.callback(run, "docker", "network", "rm", network)
        server = start("deployment/perfectplay", "--detach", "--network-alias=perfectplay-replicas")
        stack.callback(run, "docker", "rm", "--force", server.strip())
        assert start("job/grade", "--rm").splitlines()[1].split()[:2] == ["submission", "100"]
