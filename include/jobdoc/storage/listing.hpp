#pragma once

#include <string>

#include "jobdoc/io/storage.hpp"
#include "jobdoc/storage/folder_tree.hpp"

namespace jobdoc::storage {

// Lists `location` and all below it, with at most `requests` listings under way. A folder that cannot be
// listed is marked so; if that is the root, this throws.
void walk(io::Storage& storage, const std::string& location, FolderTree& tree, unsigned requests);

// Adds what a dump made by `hdfs oiv -p Delimited` holds under the tree's location. Throws InputError.
void read_image_dump(io::Stream& dump, FolderTree& tree);

}  // namespace jobdoc::storage
