import json
import subprocess
import sys

from tests.server import Server

DESCRIBE = """
import json, sys, django
django.setup()
from django.core.management import call_command
from django.db import connection
from annotation.backups.first_tables import create_tables

if sys.argv[1] == "at once":
    create_tables()
    assert "annotation_item" in connection.introspection.table_names()
call_command("migrate", verbosity=0)
look, cursor, tables = connection.introspection, connection.cursor(), {}
for table in look.table_names():
    columns = [(one.name, one.type_code, one.null_ok) for one in look.get_table_description(cursor, table)]
    rules = [sorted(each.items()) for each in look.get_constraints(cursor, table).values()]
    tables[table] = sorted(map(str, columns + rules))
cursor.execute("SELECT app, name FROM django_migrations ORDER BY app, name")
print(json.dumps([tables, cursor.fetchall()]))
"""


def test_tables_made_at_once_are_those_that_the_migrations_make(tmp_path):
    def described(how):
        environment = Server(tmp_path / how, DJANGO_SETTINGS_MODULE="config.settings").environment
        return json.loads(subprocess.check_output([sys.executable, "-c", DESCRIBE, how], env=environment))

    assert described("at once") == described("step by step")
