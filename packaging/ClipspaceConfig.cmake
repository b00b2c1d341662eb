# By its real path: where /lib is a link to /usr/lib, the tree would otherwise seem to begin at /.
get_filename_component(Clipspace_TARGETS "${CMAKE_CURRENT_LIST_DIR}/ClipspaceTargets.cmake" REALPATH)
include("${Clipspace_TARGETS}")
