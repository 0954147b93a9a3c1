"""Carrying the routes over HTTP. Nothing outside this package knows of Starlette, uvicorn or sockets."""
