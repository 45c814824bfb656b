#pragma once

#include "app/figures/figure.h"

#include <QImage>
#include <QPicture>

namespace takt {

enum class FigureFormat { pdf, svg, png };

/// From the end of the name. Throws InputError.
FigureFormat figureFormatOf(const std::string& path);

// These need a QApplication, and run on its thread. They throw InputError if the figure does
// not fit its size.

/// At its style's size. PDF and SVG are vectors with real text.
QByteArray figureVectors(const Figure& figure, FigureFormat format);
QImage figureImage(const Figure& figure, double dpi);
/// To be painted later, on any thread. Its bounds are the figure's.
QPicture figurePicture(const Figure& figure);

/// A figure that has been drawn, and can be written on any thread.
class FigureFile {
public:
    FigureFile(const Figure& figure, std::string path);

    /// If it fails, an old file of that name is left as it was.
    void write() const;

private:
    std::string path_;
    QByteArray vectors_;
    QImage image_;
};

} // namespace takt
