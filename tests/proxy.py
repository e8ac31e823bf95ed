"""nginx on loopback, with the repository's configuration. Benchmarks use it too."""

import re
import shutil
import subprocess
from contextlib import contextmanager

from tests import live

NGINX = shutil.which("nginx")


@contextmanager
def nginx(folder, servers):
    """Gives its address and its process. As the docs say, each server gets a line in both lists."""

    def lines(first):
        return "".join(first[1].replace(":8501 ", f":{server.port} ") for server in servers)

    port = live.free_port()
    site = (live.ROOT / "deploy/nginx.conf").read_text().replace("listen 8080", f"listen 127.0.0.1:{port}")
    site = re.sub(r"(.*:8501 .*\n).*:8502 .*\n", lines, site)
    site = site.replace("add_header", "add_header X-Process $upstream_addr always; add_header", 1)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    main = "daemon off; master_process off; pid nginx.pid; events { worker_connections 4096; }"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths}\n{site} }}")
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            live.wait_for_port(port, process)
            yield f"http://127.0.0.1:{port}", process
        finally:
            process.kill()
