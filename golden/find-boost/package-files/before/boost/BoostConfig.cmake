# Stands in for an installed Boost.
set(Boost_filesystem_FOUND TRUE)
set(Boost_LIBRARIES Boost::filesystem)
