"""The .regviz file format: schema, migrations, reader and writer."""
