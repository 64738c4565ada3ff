"""Alembic's entry point, for every library. `core_lib.database.migrate` supplies the attributes."""

from alembic import context

context.configure(render_as_batch=True, **context.config.attributes)
context.run_migrations()
