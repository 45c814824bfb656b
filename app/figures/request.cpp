#include "app/figures/request.h"

#include "app/figures/plot_kinds.h"
#include "core/model/units.h"
#include "core/model/words.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <functional>

namespace takt {
namespace {

constexpr double leastPanelMm = 80;

const Vocabulary<Layout> layouts{{"usual", Layout::usual},
                                 {"overlaid", Layout::overlaid},
                                 {"linked", Layout::linked},
                                 {"separate", Layout::separate}};
const Vocabulary<Scale> scales{
    {"auto", Scale::automatic}, {"linear", Scale::linear}, {"log", Scale::logarithmic}};
const Vocabulary<bool> switches{{"on", true}, {"off", false}};
const Vocabulary<Along> axes{{"time", Along::time}, {"frame", Along::frame}};

/// As people write one: with a decimal point or a true minus sign, and blanks around it.
std::string numberText(std::string_view text) {
    std::string plain(withoutBlankEnds(text));
    if (constexpr std::string_view minus = "−"; plain.starts_with(minus)) {
        plain.replace(0, minus.size(), "-");
    }
    return plain.starts_with('+') ? plain.substr(1) : plain;
}

std::optional<double> plainNumber(std::string_view text) {
    const std::string plain = numberText(text);
    double value = 0;
    const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), value);
    return error == std::errc() && end == plain.data() + plain.size() && std::isfinite(value)
               ? std::optional(value)
               : std::nullopt;
}

double numberWithin(std::string_view text, double least, double most, std::string_view unit) {
    std::string digits = lowerCase(withoutBlankEnds(text));
    digits.resize(digits.size() - (digits.ends_with(unit) ? unit.size() : 0));
    const std::optional<double> value = plainNumber(digits);
    if (!value || *value < least || *value > most) {
        throw InputError(
            fmt::format("'{}' is not a number from {} to {} {}.", text, least, most, unit));
    }
    return *value;
}

TypedRange parseRange(std::string_view text) {
    const std::string_view between = text.find("..") != std::string_view::npos ? ".." : " to ";
    const std::size_t at = text.find(between);
    if (at == std::string_view::npos) {
        throw InputError(fmt::format("'{}' is not a range such as -50ns..2us or 100..200.", text));
    }
    const std::string from = numberText(text.substr(0, at));
    const std::string to = numberText(text.substr(at + between.size()));
    const bool durations = !plainNumber(from) || !plainNumber(to);
    const auto read = [&](const std::string& end) {
        if (!durations || plainNumber(end) == 0) {
            return *plainNumber(end);
        }
        return end.starts_with('-') ? -parseDuration(end.substr(1), 0) : parseDuration(end, 0);
    };
    const TypedRange range{{read(from), read(to)}, durations};
    if (range.span.width() <= 0) {
        throw InputError(fmt::format("'{}' must go from the lower end to the higher.", text));
    }
    return range;
}

void takeSpan(FigureRequest& request, const std::string& text) {
    const TypedRange range = parseRange(text);
    if (range.durations != (request.along == Along::time)) {
        throw InputError(range.durations ? "Against frames, give frame numbers: 100..200."
                                         : "Against time, give times: 2s..3.5s.");
    }
    request.span = range.span;
}

void takeLanes(FigureRequest& request, const std::string& text) {
    const TypedRange range = parseRange(text);
    if (range.durations || range.span.from < 1 || range.span.to > 1e6) {
        throw InputError("Give the lanes' numbers, from 1: 61..120.");
    }
    request.firstLane = static_cast<std::size_t>(range.span.from) - 1;
    request.laneCount = static_cast<std::size_t>(range.span.to) - request.firstLane;
}

void takeSize(FigureRequest& request, const std::string& text) {
    FigureStyle& style = request.style;
    std::string size = lowerCase(withoutBlankEnds(text));
    if (constexpr std::string_view times = "×"; size.find(times) != std::string::npos) {
        size.replace(size.find(times), times.size(), "x");
    }
    if (size.find_first_of("0123456789") != 0) {
        style = oneOf<FigureStyle>(
            size, {{"column", {.widthMm = 85, .textPoints = 8}},
                   {"two-columns", {.widthMm = 175, .textPoints = 8}},
                   {"slide", {.widthMm = 254, .heightMm = 143, .textPoints = 14}}});
    } else {
        const std::size_t by = size.find('x');
        style.widthMm = numberWithin(size.substr(0, by), 40, 1200, "mm");
        if (by != std::string::npos) {
            style.heightMm = numberWithin(size.substr(by + 1), 25, 1200, "mm");
        }
    }
    request.across = std::max(1, static_cast<int>(style.widthMm / leastPanelMm));
}

void takeLabels(FigureRequest& request, const std::string& text) {
    for (const std::string_view label : partsOf(text, ';')) {
        request.style.labels.emplace_back(label);
    }
}

Vocabulary<FigureKind> kindWords() {
    Vocabulary<FigureKind> words;
    for (const PlotKind& each : plotKinds()) {
        words.emplace_back(each.word, each.kind);
    }
    return words;
}

const char* kindHelp() {
    static const std::string help = [] {
        std::string words = fmt::format("{} (default)", plotKinds().front().word);
        for (const PlotKind& each : plotKinds().subspan(1)) {
            words += fmt::format("{} {}", &each == &plotKinds().back() ? " or" : ",", each.word);
        }
        return words;
    }();
    return help.c_str();
}

using R = FigureRequest&;
using T = const std::string&;

struct Reader {
    FigureOption option;
    void (*take)(R, T);
};

// In the order of applying them: the span needs the axis, and a preset size resets the style.
const std::vector<Reader> readers{
    {{"kind", "WORD", kindHelp()}, [](R r, T t) { r.kind = oneOf(t, kindWords()); }},
    {{"of", "WORD",
      "samples (default), or phase: a distribution or heat map of the time interval error"},
     [](R r, T t) {
         r.phase = oneOf<bool>(t, {{"samples", false}, {"phase", true}});
     }},
    {{"against", "WORD", "The axis along the run: time (default) or frame"},
     [](R r, T t) { r.along = oneOf(t, axes); }},
    {{"span", "FROM..TO", "Only this part of the run: 2s..3.5s, or frame numbers"}, takeSpan},
    {{"frame", "NUMBER", "For stages or a spike: this frame instead of the worst"},
     [](R r, T t) { r.frame = std::llround(numberWithin(t, 1, 1e15, "")); }},
    {{"fold", "DURATION", "For folded: the interval, if not that of the largest pattern"},
     [](R r, T t) { r.foldNs = parseDuration(t); }},
    {{"streams", "TEXT,...",
      "For timeline or cycle: a lane for each stream with one of these in its name"},
     [](R r, T t) { r.streams = t; }},
    {{"lanes", "FROM..TO", "For timeline or cycle: only these of the lanes. Default: 1..60"},
     takeLanes},
    {{"rate", "RATE",
      "For timeline: the link's, such as 100Mbit, by which frames get their length in time"},
     [](R r, T t) { r.linkRate = parseBitRate(t); }},
    {{"layout", "WORD",
      "Of several runs: overlaid; a panel each, on linked axes; or a panel each, on separate "
      "scales"},
     [](R r, T t) { r.layout = oneOf(t, layouts); }},
    {{"scale", "WORD", "Of the samples' axis: auto (default), linear or log"},
     [](R r, T t) { r.scale = oneOf(t, scales); }},
    {{"bin-width", "DURATION", "Rounded up to a multiple of the timestamp resolution"},
     [](R r, T t) { r.binWidth = std::llround(parseDuration(t)); }},
    {{"panels", "TAG",
      "Histograms or percentiles: a panel for each value of this tag, with repeats pooled"},
     [](R r, T t) { r.panelsBy = t; }},
    {{"curves", "TAG",
      "With --panels: the tag that names the curves, if not the first that differs"},
     [](R r, T t) { r.curvesBy = t; }},
    {{"x-range", "FROM..TO", "Such as -50ns..2us; on the percentile axis, 90..99.999"},
     [](R r, T t) { r.isAgainstTime() ? takeSpan(r, t) : void(r.xRange = parseRange(t)); }},
    {{"y-range", "FROM..TO", "Such as 0..500us; on an axis of counts, 1..10000"},
     [](R r, T t) { r.yRange = parseRange(t); }},
    {{"size", "SIZE", "column, two-columns, slide, or in mm: 120 or 120x80. Default: 190"},
     takeSize},
    {{"text-size", "POINTS", "Default: 9, or as the preset size has it"},
     [](R r, T t) { r.style.textPoints = numberWithin(t, 5, 36, "pt"); }},
    {{"dpi", "NUMBER", "Of a PNG. Default: 300"},
     [](R r, T t) { r.style.dpi = numberWithin(t, 50, 1200, "dpi"); }},
    {{"style", "WORD", "colour (default) or grey"},
     [](R r, T t) {
         r.style.grey =
             oneOf<bool>(t, {{"colour", false}, {"grey", true}, {"color", false}, {"gray", true}});
     }},
    {{"font", "FAMILY", "An installed one, or serif, sans-serif or monospace"},
     [](R r, T t) { r.style.font = withoutBlankEnds(t); }},
    {{"marks", "WORD",
      "on (default) or off: rings on the extremes, and flags for patterns and loss"},
     [](R r, T t) { r.marks = oneOf(t, switches); }},
    {{"limits", "WORD", "on (default) or off: lines at the runs' limits and deadlines"},
     [](R r, T t) { r.limits = oneOf(t, switches); }},
    {{"title", "TEXT", "An empty one is none"}, [](R r, T t) { r.style.title = singleLine(t); }},
    {{"x-label", "TEXT", "The unit is added"}, [](R r, T t) { r.style.xLabel = singleLine(t); }},
    {{"y-label", "TEXT", "The unit is added"}, [](R r, T t) { r.style.yLabel = singleLine(t); }},
    {{"labels", "A;B;...", "Names for the runs in the legend, in their order"}, takeLabels},
    {{"legend", "WORD", "above (default), below or none"},
     [](R r, T t) {
         r.style.legend = oneOf<LegendPlace>(t, {{"above", LegendPlace::above},
                                                 {"below", LegendPlace::below},
                                                 {"none", LegendPlace::none}});
     }},
};

} // namespace

bool FigureRequest::isAgainstTime() const {
    return plotKind(kind).axis == PlotKind::Axis::alongRun;
}

bool FigureRequest::isDistribution() const {
    return plotKind(kind).axis == PlotKind::Axis::distribution;
}

const std::vector<FigureOption>& figureOptions() {
    static const std::vector<FigureOption> options = [] {
        std::vector<FigureOption> all;
        std::ranges::transform(readers, std::back_inserter(all), &Reader::option);
        return all;
    }();
    return options;
}

FigureRequest requestOf(const KeyValues& options) {
    FigureRequest request;
    for (const Reader& reader : readers) {
        if (const auto given = options.find(reader.option.key); given != options.end()) {
            try {
                reader.take(request, given->second);
            } catch (const InputError& error) {
                throw InputError(fmt::format("--{}: {}", given->first, error.what()));
            }
        }
    }
    if (request.panelsBy && !request.isDistribution()) {
        throw InputError("--panels is for histograms and percentiles.");
    }
    if (request.curvesBy && !request.panelsBy) {
        throw InputError("--curves needs --panels.");
    }
    if (request.frame && !plotKind(request.kind).isOfOneFrame()) {
        throw InputError("--frame is for --kind stages or spike.");
    }
    if (request.foldNs && request.kind != FigureKind::folded) {
        throw InputError("--fold is for --kind folded.");
    }
    const bool ofNetwork = plotKind(request.kind).needs == PlotKind::Needs::network;
    if (ofNetwork && request.along != Along::time) {
        throw InputError("A network is drawn against time.");
    }
    if (!ofNetwork &&
        (options.contains("streams") || options.contains("lanes") || request.linkRate)) {
        throw InputError("--streams, --lanes and --rate are for --kind timeline or cycle.");
    }
    if (request.kind == FigureKind::counters && request.along != Along::time) {
        throw InputError("Counters are drawn against time.");
    }
    return request;
}

KeyValues optionsOf(const FigureRequest& request) {
    KeyValues options{{"kind", plotKind(request.kind).word}};
    const auto add = [&](const char* key, bool wanted, const std::function<std::string()>& value) {
        if (wanted) {
            options[key] = value();
        }
    };
    add("of", request.phase, [] { return "phase"; });
    add("against", request.along != Along::time, [&] { return wordFor(request.along, axes); });
    add("span", request.span.has_value(), [&] {
        return request.along == Along::time
                   ? fmt::format("{:.9f}s..{:.9f}s", request.span->from / 1e9,
                                 request.span->to / 1e9)
                   : fmt::format("{:.1f}..{:.1f}", request.span->from, request.span->to);
    });
    add("x-range", request.xRange && request.xRange->durations, [&] {
        return fmt::format("{:.0f}ns..{:.0f}ns", std::floor(request.xRange->span.from),
                           std::ceil(request.xRange->span.to));
    });
    add("frame", request.frame.has_value(), [&] { return std::to_string(*request.frame); });
    add("fold", request.foldNs.has_value(),
        [&] { return fmt::format("{:.3f}ns", *request.foldNs); });
    add("streams", !request.streams.empty(), [&] { return request.streams; });
    add("lanes", request.firstLane > 0, [&] {
        return fmt::format("{}..{}", request.firstLane + 1, request.firstLane + request.laneCount);
    });
    add("rate", request.linkRate.has_value(),
        [&] { return fmt::format("{}Mbit", static_cast<double>(*request.linkRate) / 1e6); });
    add("layout", request.layout != Layout::usual,
        [&] { return wordFor(request.layout, layouts); });
    add("scale", request.scale != Scale::automatic, [&] { return wordFor(request.scale, scales); });
    add("panels", request.panelsBy.has_value(), [&] { return *request.panelsBy; });
    add("curves", request.curvesBy.has_value(), [&] { return *request.curvesBy; });
    return options;
}

} // namespace takt
