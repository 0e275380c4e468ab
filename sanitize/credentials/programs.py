"""Which argument of which program is a password, where no label says so."""

from typing import NamedTuple


class Takes(NamedTuple):
    flags: str = ""
    """Flags whose value is a password, attached or as the next word."""
    attached: str = ""
    """Flags that take one only when attached, since `mysql -p shop` names a database."""
    pairs: str = ""
    """Flags whose value is `user:password` or `user%password`."""
    last: int = 0
    """The last operand is a password, if there are at least this many."""
    optional: bool = False
    """That operand may be something else, so it has to look like a password."""
    assigns: bool = False
    """Each `name=value` stores a secret."""
    after: str = ""
    """The other fields apply only if one of these words is among the first arguments."""
    until: str = ""
    """These begin another command, which has flags of its own."""


_PROGRAMS = {
    "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump 7z 7za rar unrar": Takes(
        attached="-p"
    ),
    "mongo mongosh mongodump mongorestore mongoexport mongoimport twine cqlsh useradd usermod": Takes("-p"),
    "sqlcmd bcp osql isql tsql zip unzip ipmitool mosquitto_pub mosquitto_sub": Takes("-P"),
    "redis-cli redis-benchmark valkey-cli keydb-cli": Takes("-a"),
    "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami add-generic-password add-internet-password": Takes("-w"),
    "sshpass": Takes("-p", until="ssh scp sftp rsync"),
    "ldappasswd": Takes("-w -s -a"),
    "slappasswd": Takes("-s"),
    "ssh-keygen": Takes("-N -P"),
    "openssl": Takes("-k -K", after="enc"),
    "snmpwalk snmpget": Takes("-c -A -X"),
    "unlock-keychain create-keychain": Takes("-p"),
    "curl": Takes(pairs="-u --user -U --proxy-user"),
    "http https xh": Takes(pairs="-a --auth"),
    "lftp etcdctl": Takes(pairs="-u --user"),
    "smbclient rpcclient": Takes(pairs="-U --user"),
    "htpasswd": Takes(last=2, after="-b"),
    "mosquitto_passwd": Takes(last=3, after="-b"),
    "wpa_passphrase add_user change_password authenticate_user": Takes(last=2),
    "mc": Takes(last=5, after="alias"),
    "wandb vault bw cargo": Takes(last=1, optional=True, after="login unseal unlock"),
    "net": Takes(last=2, optional=True, after="user use"),
    "nuget": Takes("-k"),
    "xfreerdp": Takes(attached="/p:"),
    "secret secrets kv": Takes(assigns=True, after="set create put"),
    "ConvertTo-SecureString": Takes("-String", last=1, optional=True),
    "docker podman buildah skopeo nerdctl helm oras az oc cf": Takes("-p", after="login"),
    "generic": Takes(assigns=True),
}
# For these, `--password` takes no value, and the next word names a database.
PROMPT_FOR_PASSWORD = ("psql ", "pg_dump ", "pg_restore ", "createdb ", "dropdb ")
PROGRAMS = {name: takes for names, takes in _PROGRAMS.items() for name in names.split()}
