cmake_minimum_required(VERSION 3.16)
project(demo NONE)

option(WITH_SSL "Use TLS" ON)

set(DEMO_WITH_SSL "none")
if(WITH_SSL)
  set(DEMO_WITH_SSL "openssl")
endif()
configure_file(config.h.in config.h)
