web: gunicorn dashboard.wsgi:server --bind 0.0.0.0:$PORT --workers 2 --threads 8 --timeout 120 --no-control-socket
