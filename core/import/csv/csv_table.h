#pragma once

#include "core/import/results/text_file.h"

namespace takt {

/// A text file's table: where it starts, how its cells are parted, and what its columns are called.
class CsvTable {
public:
    using Row = std::vector<std::string>;

    /// Throws InputError if the file has no rows of numbers. It must outlive the table.
    explicit CsvTable(const TextFile& file);

    const TextFile& file() const { return file_; }
    char delimiter() const { return delimiter_; }
    /// One for each column, and empty where there is none. A row of units below is joined to them.
    const Row& headings() const { return headings_; }
    /// The first few hundred rows of data, each as long as the headings.
    const std::vector<Row>& sample() const { return sample_; }
    bool holdsValues(std::size_t column) const { return valued_.at(column); }

    /// Every row from the first of data, but for blank ones, comments and repeated headings.
    /// Adds a warning if the last seems to be cut off, and leaves it out if `visit` then refuses
    /// it.
    void forEachRow(const std::function<void(const Row&)>& visit, Notices& notices) const;

private:
    void findValuedColumns(const std::vector<Row>& rows);
    bool isData(const Row& row) const;
    void findHeadings(std::span<const Row> above);
    bool isPassedOver(const Row& row) const;

    const TextFile& file_;
    char delimiter_ = ',';
    std::vector<bool> valued_;
    Row headings_;
    std::vector<Row> headingRows_;
    std::size_t rowsAbove_ = 0;
    std::vector<Row> sample_;
};

} // namespace takt
