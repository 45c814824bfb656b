#include "base/quantity.h"

#include "base/nanos.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* digits / scale, where scale is a power of ten up to a billion. */
struct decimal {
    int64_t digits;
    int64_t scale;
};

struct unit {
    const char* name;
    int64_t ns;
};

/* The micro sign and the Greek mu look alike, and keyboards differ in which they give. */
static const struct unit duration_units[] = {
    {"s", NS_PER_S},        {"ms", NS_PER_MS}, {"\u00b5s", NS_PER_US}, {"ns", 1}, {"us", NS_PER_US},
    {"\u03bcs", NS_PER_US}, {NULL, 0}};

/* With the period of one such unit. */
static const struct unit rate_units[] = {{"Hz", NS_PER_S}, {"kHz", NS_PER_MS}, {NULL, 0}};

/* Returns the rest of the text, or NULL if it does not start with a number that fits. */
static const char* read_decimal(const char* text, struct decimal* number) {
    *number = (struct decimal){.digits = 0, .scale = 1};
    bool in_fraction = false;
    const char* at = text;
    for (; isdigit((unsigned char)*at); at++) {
        if (number->digits > INT64_MAX / 20 || number->scale == NS_PER_S) {
            return NULL;
        }
        number->digits = number->digits * 10 + (*at - '0');
        if (in_fraction) {
            number->scale *= 10;
        } else if (at[1] == '.' && isdigit((unsigned char)at[2])) {
            in_fraction = true;
            at++;
        }
    }
    return at == text ? NULL : at;
}

static const struct unit* read_with_unit(const char* text, const struct unit* units,
                                         struct decimal* number) {
    const char* rest = read_decimal(text, number);
    if (rest == NULL) {
        return NULL;
    }
    rest += strspn(rest, " ");
    for (const struct unit* unit = units; unit->name != NULL; unit++) {
        if (strcmp(rest, unit->name) == 0) {
            return unit;
        }
    }
    return NULL;
}

bool quantity_parse_integer(const char* text, int64_t* value) {
    struct decimal number;
    const char* rest = read_decimal(text, &number);
    *value = number.digits;
    return rest != NULL && *rest == '\0' && number.scale == 1;
}

bool quantity_parse_list(const char* text, int64_t largest, int64_t* values, size_t count) {
    for (size_t i = 0; i < count; i++, text++) {
        const bool negative = *text == '-';
        struct decimal number;
        text = read_decimal(text + negative, &number);
        if (text == NULL || *text != (i + 1 < count ? ',' : '\0') || number.scale != 1 ||
            number.digits > largest) {
            return false;
        }
        values[i] = negative ? -number.digits : number.digits;
    }
    return true;
}

bool quantity_parse_duration(const char* text, int64_t* duration_ns) {
    struct decimal number;
    const struct unit* unit = read_with_unit(text, duration_units, &number);
    if (unit == NULL) {
        return false;
    }
    if (unit->ns >= number.scale) {
        return !__builtin_mul_overflow(number.digits, unit->ns / number.scale, duration_ns);
    }
    const int64_t steps_per_ns = number.scale / unit->ns;
    *duration_ns = number.digits / steps_per_ns;
    return number.digits % steps_per_ns == 0;
}

bool quantity_parse_period(const char* text, struct period* period) {
    struct decimal rate;
    const struct unit* unit = read_with_unit(text, rate_units, &rate);
    if (unit == NULL || rate.digits == 0) {
        *period = (struct period){.divisor = 1};
        return quantity_parse_duration(text, &period->whole_ns);
    }
    const int64_t dividend = unit->ns * rate.scale;
    *period = (struct period){.whole_ns = dividend / rate.digits,
                              .remainder = dividend % rate.digits,
                              .divisor = rate.digits};
    return true;
}

struct quantity_text quantity_format_duration(int64_t duration_ns) {
    const struct unit* unit = duration_units;
    while (unit->ns > 1 && imaxabs(duration_ns) < unit->ns) {
        unit++;
    }
    struct quantity_text result;
    snprintf(result.text, sizeof result.text, "%.4g %s", (double)duration_ns / (double)unit->ns,
             unit->name);
    return result;
}

struct quantity_text quantity_format_period_ns(const struct period* period) {
    char fraction[] = ".000000000";
    int64_t remainder = period->remainder;
    for (char* digit = fraction + 1; *digit != '\0'; digit++) {
        *digit = (char)('0' + remainder * 10 / period->divisor);
        remainder = remainder * 10 % period->divisor;
    }
    struct quantity_text result;
    snprintf(result.text, sizeof result.text, "%" PRId64 "%s", period->whole_ns,
             period->remainder == 0 ? "" : fraction);
    return result;
}
