from baopen.sources import build_name as build_name
