"""Secrets are masked; code and shell syntax are not."""

import random
import string
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import kingfisher_sdk
import pytest

from sanitize import literal, literal_lines, plain, redact, warm_up
from sanitize.scanner import VendorScanner


def generated(length, alphabet=string.ascii_letters + string.digits):
    """Made up here, so that the repository holds nothing that looks like a key."""
    return "".join(random.Random(length).choices(alphabet, k=length))


STRIPE_KEY = "sk_live_" + generated(24)
COMMIT = generated(40, "0123456789abcdef")


@pytest.mark.parametrize(
    "secret",
    [
        STRIPE_KEY,
        "ghp_" + generated(36),
        "glpat-" + generated(20),
        "npm_" + generated(36),
        "AIza" + generated(35),
        "hf_" + generated(34),
        "sk-ant-api03-" + generated(40),
        "AKIA" + generated(16, string.ascii_uppercase + "234567"),
        f"eyJ{generated(20)}.eyJ{generated(30)}.{generated(43)}",
        *(f"g2{kind}_{generated(43)}" for kind in "odt"),
    ],
    ids=lambda secret: secret[:4],
)
def test_a_lone_key_is_masked(secret):
    assert redact(f"é✓ saw {secret} here\nnext") == "é✓ saw [secret] here\nnext"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ('password = "{}"', "swordfish"),
        ('password = "{}"', "correct horse battery staple"),
        ('{{"db_password": "{}", "user": "bo"}}', "s3cr3t!"),
        ("export DB_PASSWORD={} && make", "letmein"),
        ("login(password=b'{}')", "swordfish"),
        ("DB_PASS={}", "pa$$w0rd"),
        ("PASSWORD={}", "ab(cd,9x"),
        ("password: {}", "hunter2"),
        ("password: {}", "swordfish"),
        ("The password is {}.", "hunter2"),
        ("The password is {}.", "swordfish"),
        ("the password for the staging database is {} now", "Xy12!abc"),
        ("I set the password to {}", "hunter2"),
        ("**Password:** `{}`", "hunter2"),
        ("login --password {} --user bo", "hunter2"),
        ("mysql -u root -p{} shop", "hunter2"),
        ("curl -u bo:{} localhost", "hunter2"),
        ("postgres://bo:{}@db/shop", "p@ss"),
        ("redis://:{}@cache:6379", "hunter2"),
        ("GET /x?token={}&user=bo", "abc123def"),
        ("Authorization: Bearer {}", "abc.def-123"),
        ("Authorization: Basic {}", "Ym86aHVudGVyMg=="),
        ("X-Api-Key: {}", generated(32)),
        ("WANDB_API_KEY={}", COMMIT),
        ("aws_secret_access_key = {}", generated(20) + "/" + generated(19)),
        ('os.environ["API_KEY"] = "{}"', "abcdefgh"),
        ("clientSecret: '{}'", "abcd-efgh"),
        ("password:\t{}", "hunter2"),
        ("PASSWORD_PROD={}", "letmein"),
        ("- name: DB_PASSWORD\n  value: {}", "letmein"),
        ("<password>{}</password>", "letmein"),
        ("docker login -u bo -p {} registry", "letmein"),
        ("redis-cli -a {} ping", "letmein"),
        ("get(url, auth=('bo', '{}'))", "letmein"),
        ("db:\n  pass: {}", "hunter2"),
        ("wandb login {}", COMMIT),
        ("OPENAI_KEY={}", generated(32)),
        ("SECRET_KEY_PROD = '{}'", generated(32)),
        ('{{"auth": "{}"}}', generated(30) + "=="),
        ("Cookie: sessionid={}; theme=dark", generated(32)),
        ("https://bucket/a.pt?X-Amz-Signature={}&v=1", generated(64)),
        ("git clone https://{}@forge/shop.git", generated(40)),
    ],
)
def test_a_secret_is_known_by_the_words_around_it(template, secret):
    masked = template.format("[secret]")
    assert redact(template.format(secret)) == masked
    assert redact(masked) == masked


@pytest.mark.parametrize(
    "template",
    [
        "password: |\n  {}\nuser: bo2024",
        '"password":\n  "{}"',
        "| user | password | role |\n|---|---|---|\n| bo2024 | {0} | admin |\n| al | {0} | guest |\n\nnext | a | b",
        'user,note,password\nbo,"a, b",{}',
        "NAME    NOTE   PASSWORD   HOST\nshopdb         {}    db2024",
        "INSERT INTO users (name, password, role) VALUES ('bo2024', '{}', 'admin')",
        '{{"name": "DB_PASSWORD", "value": "{}"}}, {{"name": "REGION", "value": "west2024"}}',
        'variable "db_password" {{\n  type = string\n  default = "{}"\n}}',
        "kind: Secret\nmetadata:\n  name: shop2024\nstringData:\n  db: {}\ntype: Opaque2",
        "['podman', 'login', '--password', '{}', 'registry2']",
        "os.getenv('DB_PASSWORD', '{}')",
        "run ${{DB_PASSWORD:-'{}'}}",
        "Server=db2024;Pwd={};Encrypt=true",
        "echo bo:{} | chpasswd",
        "sshpass -p {} ssh -p 2222 box",
        "sed -i 's/password=.*/password={}/' prod.conf",
    ],
)
@pytest.mark.parametrize("secret", ["hunter2", "!Marble2024", generated(16)])
def test_the_value_alone_is_masked_wherever_it_stands(template, secret):
    masked = template.format("[secret]")
    assert redact(template.format(secret)) == masked
    assert literal_lines(template.format(secret)) == masked.split("\n")


def test_a_column_is_masked_before_its_rules_and_spacing_are_tidied_away():
    assert plain("│ user │ password │\n│ bo   │ swordfish │") == "user password\nbo [secret]"


@pytest.mark.parametrize(
    "command",
    [
        "curl -O x && docker run -u root:root img",
        "openssl req -new -key server2.key -keyout k2",
        "docker compose logs -f login -p shop2024",
        "psql --password shop2024",
        "sudo -u bo mkdir -p Build2024",
        "rm -rf token=Prod2024 --password Documents2",
        'X_PASSWORD=Documents; rm -rf old "$X_PASSWORD"',
        "PASSWORD= make deploy now please",
        "echo password:\nreboot2",
        f"git push origin token:{COMMIT}",
        f"aws s3api get-object --key {COMMIT} out",
        f"rm -rf secrets {generated(16)}",
        f"kubectl delete secret {generated(16)}",
    ],
)
def test_no_operand_is_hidden_from_approval(command):
    assert literal_lines(command) == command.split("\n")


@pytest.mark.parametrize(
    "text",
    [
        "token = get_token()",
        "pass: 1400",
        "max_tokens=4096 token_type=access",
        f"commit {COMMIT}",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "password = request.form['password']",
        "def login(password: str, token: Token = None):",
        "connect(password=password, secret=self.secret)",
        "connect(user, password=pw)",
        'eos_token = "<eos>"',
        "password: SecretStr",
        "The secret `HF_TOKEN` is not set",
        "if password == other:",
        "The password is incorrect.",
        "The password is hashed with bcrypt.",
        "Enter password: ",
        'label = {"password": "Enter your password"}',
        "PWD=/home/bo TOKEN=$TOKEN API_KEY=${KEY} SECRET=<yours>",
        "postgres://bo:${PASSWORD}@db https://example.com:8080/a@b",
        "tests/test_password.py:42: AssertionError",
        "src/auth/token.py:120",
        "test_reset_password: PASSED",
        "Bearer authentication is required",
        "S3_KEY=uploads/2026/january/the_report PASSWORD_FILE=/run/db",
        f"cache_key={COMMIT} TOKEN_SHA={COMMIT}",
        "docker run -p 8080:80 shop",
        "runs/v3_towel_finetune/checkpoint-15400",
        "git checkout sk-add-the-missing-login-page",
    ],
)
def test_code_and_ordinary_words_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("PASSWORD=$(rm -rf x)", "PASSWORD=$(rm -rf x)"),
        ("PASSWORD=`rm -rf x`", "PASSWORD=`rm -rf x`"),
        ("PASSWORD=abc$(reboot)", "PASSWORD=[secret]$(reboot)"),
        ('PASSWORD="abc$(reboot)"', 'PASSWORD="[secret]$(reboot)"'),
        ('TOKEN="abc123def"; rm x', 'TOKEN="[secret]"; rm x'),
        ("PASSWORD=abc;reboot", "PASSWORD=[secret];reboot"),
        ("PASSWORD=abc>/etc/hosts", "PASSWORD=[secret]>/etc/hosts"),
        ('eval password="abc123 reboot"', 'eval password="[secret] reboot"'),
        ("PASSWORD= reboot", "PASSWORD= reboot"),
        (f"MY_KEY= bin/{generated(24)}", f"MY_KEY= bin/{generated(24)}"),
        ("redis-cli -a x;reboot", "redis-cli -a [secret];reboot"),
        ("echo 'password='; rm x; echo ''", "echo 'password='; rm x; echo ''"),
        ("ssh box password='a|sh'", "ssh box password='[secret]|sh'"),
        ("curl http://a:b;reboot;@host", "curl http://a:[secret];reboot;@host"),
    ],
)
def test_a_mask_never_hides_what_a_shell_would_run(command, shown):
    assert literal(command) == shown.replace("`", r"\x60")
    assert redact(command) == shown


def test_only_a_text_for_approval_shows_the_operator_in_a_password():
    assert literal("PASSWORD='Tr0ub4dor&3'") == "PASSWORD='[secret]&[secret]'"
    assert redact("PASSWORD='Tr0ub4dor&3'") == "PASSWORD='[secret]'"


@pytest.mark.parametrize(
    "command",
    [
        "docker login ghcr.io && time -p reboot",
        "redis-cli ping && rsync -a /home/bo host:",
        "redis-cli del $(xargs -a keys)",
        "mysql shop & ssh -p2222 box",
    ],
)
def test_an_option_of_the_next_command_is_not_taken_for_a_password(command):
    assert redact(command) == command


def test_a_private_key_is_masked_line_by_line_even_if_half_is_off_screen():
    begin, end = (f"-----{marker} RSA PRIVATE KEY-----" for marker in ("BEGIN", "END"))
    body, masks = f"{generated(64)}\n{generated(63)}\nAb3=", "[secret]\n[secret]\n[secret]"
    for template in (f"{begin}\n{{}}\n{end}\nok", f"{begin}\n{{}}", f"{{}}\n{end}", f"{begin}\n{{}}\nrm -rf x\n{end}"):
        assert redact(template.format(body)) == template.format(masks)


@pytest.mark.parametrize(
    "unit",
    [
        *("password=", "password is ", "://a:", "curl ", "token: '", "eyJ", "sk-", "bearer ", "_KEY=a", "password,"),
        *(
            "user,password\n",
            " password:\n  a: b\n",
            "aaaaaaaa@",
            "mysql -p",
            "echo x | ",
            "passwd <<<",
            "Cookie: a=b;",
        ),
        *("name: password\n", "PASSWORD=a;", "password) VALUES (", "rm '\"token ", "key"),
    ],
)
def test_the_work_grows_no_faster_than_repetitive_text(unit):
    def cpu_s(chars):
        text, started = unit * (chars // len(unit)), time.thread_time()
        redact(text)
        return time.thread_time() - started

    warm_up()
    # Eight times the text would take 64 times as long if the work were quadratic.
    assert cpu_s(24_000) < 24 * cpu_s(3_000) + 0.05


def test_the_answers_are_the_same_while_the_scanner_starts_and_only_a_suspect_waits(monkeypatch):
    compiling, may_finish = threading.Event(), threading.Event()
    real_scanner = kingfisher_sdk.Scanner

    def slow_scanner(**options):
        compiling.set()
        may_finish.wait()
        return real_scanner(**options)

    monkeypatch.setattr(kingfisher_sdk, "Scanner", slow_scanner)
    monkeypatch.setattr("sanitize.masking._VENDORS", VendorScanner())
    usual = f"git reset --hard {COMMIT} && rm -r runs/v3_towel_finetune/getUserAccountById"
    suspect = f"pay {STRIPE_KEY} /tmp/{generated(20)} {COMMIT}"
    with ThreadPoolExecutor(3) as threads:
        try:
            threads.submit(warm_up)
            assert compiling.wait(60)
            waiting = threads.submit(literal, suspect)
            assert threads.submit(literal, usual).result(30) == usual
            assert not waiting.done()
        finally:
            may_finish.set()
        assert waiting.result() == literal(suspect) == suspect.replace(STRIPE_KEY, "[secret]")
    assert literal(usual) == usual


@pytest.mark.parametrize(("prefix", "length"), [("AIza", 35), ("sk_live_", 24), ("hf_", 34), ("ghp_", 36)])
def test_a_key_is_masked_whatever_follows_it(prefix, length):
    warm_up()
    body = "".join(random.Random(3).choices(string.ascii_letters, k=length))
    assert [mark for mark in " .,;:?!)]>*/&…" if body in redact(f"use {prefix}{body}{mark} next")] == []


@pytest.mark.parametrize("value", ["4 8 2 9 1 7", "4829-17", "four eight two nine", "Hunter 2 4 9 x"])
def test_a_secret_that_is_spelled_out_aloud_is_masked_whole(value):
    assert redact(f"My PIN is {value}, okay") == "My PIN is [secret], okay"
    assert redact("The password is 12 characters long") == "The password is 12 characters long"


@pytest.mark.parametrize("secret", ["plumtree", "plumTree", "Summer 2026!", "correct horse battery staple"])
@pytest.mark.parametrize("row", ["| Password: {} |", "| User: bo | Wifi password 2: {} | Room: 4 |"])
def test_a_password_that_fills_a_cell_is_masked(row, secret):
    assert redact(row.format(secret)) == row.format("[secret]")


@pytest.mark.parametrize("remark", ["required", "12 characters", "ask the owner"])
def test_a_remark_in_a_passwords_cell_stays(remark):
    assert remark in redact(f"| Plan: Pro | Password: {remark} | Seats: 45 |")
