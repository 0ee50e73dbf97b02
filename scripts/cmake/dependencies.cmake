# Everything here is a Debian and Ubuntu package; scripts/setup lists them.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt CONFIG REQUIRED)
find_package(HDF5 MODULE REQUIRED COMPONENTS C)
find_package(nlohmann_json 3.10 CONFIG REQUIRED)
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)
find_path(BEADWORK_RANDOM123_DIR Random123/philox.h REQUIRED)

set(BEADWORK_WITH_MPI OFF)
if(BEADWORK_MPI)
  find_package(MPI COMPONENTS C)
  set(BEADWORK_WITH_MPI ${MPI_C_FOUND})
endif()

# Only version 3 and later have a file of this name; earlier ones spell it Chart.min.js.
find_file(BEADWORK_CHART_JS chart.min.js
          PATHS /usr/share/javascript/chart.js /usr/local/share/javascript/chart.js
          DOC "Chart.js 3, which draws the figures of beadwork report")
if(NOT BEADWORK_CHART_JS)
  message(WARNING "Chart.js 3 was not found, so reports will have tables but no figures. "
                  "Install libjs-chart.js, or set BEADWORK_CHART_JS to its chart.min.js.")
endif()
