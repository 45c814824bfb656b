#pragma once

#include "core/store/database.h"

#include <functional>
#include <vector>

namespace takt {

/// Whatever its type.
void bindColumn(SQLite::Statement& statement, int index, const SQLite::Column& column);

/// Copies the rows of one table that belong to one run or track, as they are stored, so that
/// nothing is lost that this version could not read.
class RowCopier {
public:
    /// `condition` narrows them further, with the parameters ?2 and ?3.
    RowCopier(Database& from, Database& to, const std::string& table, const std::string& key,
              const std::string& condition = "true");

    void narrowTo(std::int64_t second, std::int64_t third);
    /// `then` is called with each row, once its copy is in. An empty key takes a new id. Returns
    /// how many there were. Throws DamagedWorkspace at one that cannot be read, or makes no sense.
    std::int64_t copy(std::int64_t fromKey, std::optional<std::int64_t> toKey,
                      const std::function<void(SQLite::Statement&)>& then = {});

private:
    Database& from_;
    std::vector<std::string> columns_;
    SQLite::Statement select_;
    SQLite::Statement insert_;
};

} // namespace takt
