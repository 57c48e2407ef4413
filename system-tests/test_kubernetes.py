"""A real API server validates the manifests. No kubelet runs, so Docker stands in for the pods."""

import base64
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
        steps = [block for block in blocks("service.md", "sh") if "kubectl apply" in block]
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
    # The sum in docs/service.md.
    needed = int(flags["table-memory"].removesuffix("MiB")) + 1.7 * pile**2 / MIB + 64 + 512
    needed += 32 * max(workers - 2, 0)
    # Kubernetes rewrites a quantity in the largest unit that divides it.
    limit = container["resources"]["limits"]["memory"]
    assert int(limit[:-2]) * {"Mi": 1, "Gi": 1024}[limit[-2:]] >= needed
    assert int(container["resources"]["requests"]["cpu"]) == workers
    pause = container["lifecycle"]["preStop"]["sleep"]["seconds"]
    assert pause + int(flags["drain"].removesuffix("s")) < pod["terminationGracePeriodSeconds"]


def files_of(kube, volume):
    """What a kubelet would put in a volume. A key that is needed and missing stops the pod."""
    for source in volume.get("projected", {}).get("sources", [volume]):
        [(kind, wanted)] = [item for item in source.items() if item[0] in ["secret", "configMap"]]
        name = f"{kind.lower()}/{wanted.get('name') or wanted['secretName']}"
        data = json.loads(run("kubectl", "get", "-n", "perfectplay", name, "-ojson", **kube))[
            "data"
        ]
        for item in wanted.get("items", [{"key": key, "path": key} for key in data]):
            if item["key"] in data or not wanted.get("optional"):
                text = data[item["key"]]
                yield item["path"], base64.b64decode(text).decode() if kind == "secret" else text


def docker_flags(kube, pod, folder):
    [container] = pod["containers"]
    for variable in container.get("env", []):
        yield f"--env={variable['name']}={variable['value']}"
    mounts = {mount["name"]: mount["mountPath"] for mount in container["volumeMounts"]}
    for volume in pod["volumes"]:
        if "emptyDir" in volume:
            yield f"--tmpfs={mounts[volume['name']]}"
            continue
        # A kubelet keeps the files in a hidden folder, and links to them.
        path = folder / volume["name"]
        (path / "..data").mkdir(parents=True)
        for name, text in files_of(kube, volume):
            (path / "..data" / name).write_text(text)
            (path / name).symlink_to(f"..data/{name}")
        yield f"--volume={path}:{mounts[volume['name']]}:ro"


SIGNED = """
cd deploy/secrets
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=school -keyout ca.key -out ca.crt
openssl req -x509 -new -key tls.key -subj /CN=perfectplay -CA ca.crt -CAkey ca.key \\
    -addext subjectAltName=DNS:perfectplay-replicas -addext basicConstraints=CA:FALSE -out signed
kubectl delete secret perfectplay-tls -n perfectplay
kubectl create secret generic perfectplay-tls -n perfectplay --from-file=tls.key \\
    --from-file=tls.crt=signed "$@"
"""


@pytest.mark.parametrize("secret", ["the guide's", "signed", "signed, with ca.crt"])
def test_the_job_grades_through_the_deployment(kube, image, tmp_path, secret):
    network = f"perfectplay-test-pods-{os.getpid()}"
    if "signed" in secret:
        run("sh", "-ec", SIGNED, "sh", *["--from-file=ca.crt"] * ("ca.crt" in secret), **kube)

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
    assert not list(tmp_path.glob("job/**/tls.key"))
