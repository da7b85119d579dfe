"""An MIT Kerberos realm with one user and one web service, HTTP/localhost."""
import os

from support.servers.process import Server, accepts, free_ports

CONFIG = """
[libdefaults]
  default_realm = {realm}
  dns_lookup_kdc = false
  dns_lookup_realm = false
  dns_canonicalize_hostname = false
  qualify_shortname = ""
  rdns = false
  udp_preference_limit = 1
[realms]
  {realm} = {{
    kdc = 127.0.0.1:{port}
    kdc_listen = 127.0.0.1:{port}
    kdc_tcp_listen = 127.0.0.1:{port}
    database_name = {folder}/principals
    key_stash_file = {folder}/stash
  }}
"""


class Kdc(Server):
    """`env` has the user's ticket, and `keytab` the key of `SERVICE`."""
    REALM = "JOBDOC.TEST"
    SERVICE = f"HTTP/localhost@{REALM}"

    def start(self):
        port, = free_ports(1)
        self.config, self.keytab = self.folder / "krb5.conf", self.folder / "keytab"
        self.config.write_text(CONFIG.format(realm=self.REALM, port=port, folder=self.folder))
        self.env = {"KRB5_CONFIG": str(self.config), "KRB5CCNAME": f"FILE:{self.folder}/tickets"}
        env = self.env | {"KRB5_KDC_PROFILE": str(self.config), "PATH": f"{os.environ['PATH']}:/usr/sbin"}
        self.run("create", "kdb5_util", "create", "-s", "-P", "made-up", env=env)
        for principal in ("ann", self.SERVICE):
            self.run("admin", "kadmin.local", "-p", "admin", "addprinc", "-randkey", principal, env=env)
            self.run("admin", "kadmin.local", "-p", "admin", "ktadd", "-k", self.keytab, principal, env=env)
        self.spawn("kdc", "krb5kdc", "-n", env=env)
        self.wait_until(lambda: accepts(port))
        self.run("kinit", "kinit", "-k", "-t", self.keytab, "ann", env=env)
