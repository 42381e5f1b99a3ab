"""How many cores this process may use."""

import math
import os
import re
from pathlib import Path

CGROUP = Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """The fewer of those that it may run on and those that its container has time for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for names in (["cpu.max"], ["cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"]):  # cgroup v2, v1
        if (CGROUP / names[0]).exists():
            quota, period = " ".join((CGROUP / name).read_text() for name in names).split()
            if quota.isdigit():  # no limit is "max" or -1
                cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def default_threads() -> int:
    """Under `make -jN`, the cores are shared between its N jobs."""
    jobs = re.search(r"(?:^| )-j(\d*)(?: |$)", os.environ.get("MAKEFLAGS", ""))
    if not jobs:
        return usable_cores()
    return max(1, usable_cores() // int(jobs[1])) if jobs[1] else 1
