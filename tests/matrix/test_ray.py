"""On a real Ray, all of it on loopback."""

import ipaddress
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import ray
from ray.cluster_utils import Cluster

from quase_harness.grid.cluster import LOCAL, connected, private_ray

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")

QUICK_TO_NOTICE = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 300,
    "health_check_timeout_ms": 5000,
}
HEAD = {"num_cpus": 0, "include_dashboard": False, "_system_config": QUICK_TO_NOTICE}


def descendants():
    return [
        each for each in psutil.Process().children(recursive=True) if each.status() != psutil.STATUS_ZOMBIE
    ]


def test_two_nodes_give_the_local_numbers_although_one_is_killed(matrix, home, tmp_path, monkeypatch):
    monkeypatch.setenv("HARNESS_CHECKPOINT_SECONDS", "0")
    options = {
        "qa_pairs": 400,
        "set": {"pretrain.dropout": 0.1, "pretrain.epochs": 5, "task.learning_rate": [5e-3, 1e30]},
    }

    def kill_the_node_that_pretrains():
        while not (found := list(home.glob("steps/encoder/*.resume/loop-1.safetensors"))):
            assert time.monotonic() < deadline
            time.sleep(0.005)
        lock = str(found[0].parent.with_suffix(".lock"))
        for node in nodes:
            raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
            for worker in raylet.children():
                if lock in (file.path for file in worker.open_files()):
                    raylet.kill()
                    worker.kill()
                    return True
        return False

    with private_ray(), ThreadPoolExecutor() as pool:
        cluster = Cluster(initialize_head=True, head_node_args=HEAD)
        try:
            nodes = [cluster.add_node(num_cpus=1) for _ in range(2)]
            deadline = time.monotonic() + 180
            killed = pool.submit(kill_the_node_that_pretrains)
            remote = matrix(**options, ray=cluster.address)
            assert killed.result()
        finally:
            cluster.shutdown()

    monkeypatch.setenv("HARNESS_HOME", str(tmp_path / "local"))
    monkeypatch.delenv("HARNESS_CHECKPOINT_SECONDS")
    local = matrix(**options)
    assert remote["counts"] == {"done": 1, "failed": 1}
    assert "stopped being finite" in remote["cells"][1]["error"]
    assert [remote["cells"][0][key] for key in ("gain", "qa")] == [
        local["cells"][0][key] for key in ("gain", "qa")
    ]


def test_a_ray_of_our_own_listens_on_loopback_alone_and_has_no_dashboard():
    with connected(LOCAL):
        assert ray.get(ray.remote(lambda: 1).remote()) == 1
        processes = [psutil.Process(), *descendants()]
        sockets = [each for process in processes for each in process.net_connections()]
        commands = " ".join(word for process in processes for word in process.cmdline())
    hosts = {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}
    assert hosts
    assert all(ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback for host in hosts), hosts
    assert "dashboard.py" not in commands.replace("dashboard/agent.py", "")
    assert not ray.is_initialized()


@pytest.mark.parametrize(
    ("arguments", "address"),
    [("--ray", LOCAL), ("--ray --sample", LOCAL), ("--ray m.toml", LOCAL), ("--ray auto m.toml", "auto")],
)
def test_the_address_may_be_left_out(harness, monkeypatch, arguments, address):
    monkeypatch.setattr(
        "quase_harness.api.matrix", lambda **options: {"counts": {}, "address": options["ray"]}
    )
    assert f'"address": "{address}"' in harness("matrix", "--json", *arguments.split()).stdout


def test_an_address_where_nothing_listens_is_refused_at_once(harness):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = harness("matrix", "--sample", "--ray", f"127.0.0.1:{unused.getsockname()[1]}")
    assert done.exit_code == 2
    assert "Ray cannot be reached" in done.stderr
