# Units. Each is `name: [size in the first unit of its kind, spelling, ...]`.
# A spelling in lower case matches in any case; one with a capital, or of one letter, matches only as written.
kinds:
  duration:
    ms: [1, ms, msec, msecs, millisecond, milliseconds, millis, 毫秒]
    nanosecond: [1e-6, ns, nanosecond, nanoseconds]
    microsecond: [1e-3, µs, μs, usec, microsecond, microseconds]
    second: [1e3, s, sec, secs, second, seconds, 秒]
    minute: [6e4, min, mins, minute, minutes, 分钟]
    hour: [36e5, h, hr, hrs, hour, hours, 小时]
    day: [864e5, d, day, days, calendar day, calendar days, 天]
    week: [6048e5, wk, wks, week, weeks]
    month: [26298e5, mo, month, months, calendar month, calendar months]
    year: [315576e5, yr, yrs, year, years]
  working_time:
    business_day: [1, business day, business days, working day, working days, workday, workdays]
  size:
    bytes: [1, B, byte, bytes]
    kilobyte: [1e3, kb, kilobyte, kilobytes]
    megabyte: [1e6, mb, megabyte, megabytes, megs]
    gigabyte: [1e9, gb, gigabyte, gigabytes, gigs]
    terabyte: [1e12, tb, terabyte, terabytes]
    petabyte: [1e15, pb, petabyte, petabytes]
    kibibyte: [1024, kib, Ki, kibibyte, kibibytes]
    mebibyte: [1048576, mib, Mi, mebibyte, mebibytes]
    gibibyte: [1073741824, gib, Gi, gibibyte, gibibytes]
    tebibyte: [1099511627776, tib, tebibyte, tebibytes]
  bandwidth:
    bytes_per_second: [1, Bps]
    kilobyte_per_second: [1e3, kb/s]
    megabyte_per_second: [1e6, mb/s, MBps]
    gigabyte_per_second: [1e9, gb/s]
    kilobit_per_second: [125, kbps, kbit/s, Kb/s]
    megabit_per_second: [125e3, mbps, mbit/s, Mb/s]
    gigabit_per_second: [125e6, gbps, gbit/s, Gb/s]
  share:
    percent: [1, "%", ％, percent, per cent, pct, percentage, percentage point, percentage points]
    basis_point: [0.01, basis point, basis points]
  rate:
    per_second: [1, rps, qps, tps, fps, iops]
    per_minute: [0.016666666666666666, rpm, qpm, bpm]
  frequency:
    hertz: [1, hz, hertz]
    kilohertz: [1e3, khz]
    megahertz: [1e6, mhz]
    gigahertz: [1e9, ghz]
  length:
    meter: [1, m, meter, meters, metre, metres]
    millimeter: [1e-3, mm, millimeter, millimeters, millimetre, millimetres]
    centimeter: [1e-2, cm, centimeter, centimeters, centimetre, centimetres]
    kilometer: [1e3, km, kilometer, kilometers, kilometre, kilometres]
    inch: [0.0254, inch, inches, ″]
    foot: [0.3048, ft, foot, feet]
    yard: [0.9144, yd, yard, yards]
    mile: [1609.344, mile, miles]
  area:
    square_meter: [1, m², square meter, square meters, square metre, square metres]
    square_kilometer: [1e6, km²]
  cubic:
    cubic_meter: [1, m³]
  speed:
    kilometer_per_hour: [1, km/h, kph]
    mile_per_hour: [1.609344, mph]
  mass:
    gram: [1, g, gram, grams]
    milligram: [1e-3, mg, milligram, milligrams]
    kilogram: [1e3, kg, kilogram, kilograms, kilo, kilos]
    tonne: [1e6, tonne, tonnes]
    ounce: [28.349523125, oz, ounce, ounces]
    pound: [453.59237, lb, lbs, pound, pounds]
  volume:
    liter: [1, L, liter, liters, litre, litres]
    milliliter: [1e-3, ml, milliliter, milliliters, millilitre, millilitres]
  power:
    watt: [1, W, watt, watts]
    kilowatt: [1e3, kw, kilowatt, kilowatts]
  energy:
    kilowatt_hour: [1, kwh]
  voltage:
    volt: [1, V, volt, volts]
  celsius:
    degree_Celsius: [1, °c, ° c, ºc, ℃, degrees c, degrees celsius, celsius]
  fahrenheit:
    degree_Fahrenheit: [1, F, °f, ° f, ºf, ℉, degrees f, degrees fahrenheit, fahrenheit]
  angle:
    degree: [1, °, degree, degrees]
  screen:
    pixel: [1, px, pixel, pixels]
  loudness:
    decibel: [1, dB, decibel, decibels]
  factor:
    times: [1, x, ×, fold]
# Figures of these kinds are reported in the kind's first unit, except in the units of `reported_as_typed`.
converted: [duration, size, bandwidth, rate]
reported_as_typed: [month, year]
# A figure that is converted to or from one of these may be rounded.
imperial: [inch, foot, yard, mile, mile_per_hour, ounce, pound]
# Each stands before or after the number.
currencies:
  USD: [$, US$, usd, dollar, dollars, us dollars, bucks]
  EUR: [€, eur, euro, euros]
  GBP: [£, gbp, pounds sterling]
  JPY: [¥, jpy, yen]
  INR: [₹, inr, rupees]
  CAD: [C$, CA$, CAD]
  AUD: [A$, AU$, AUD]
  BRL: [R$, brl]
  CHF: [chf, francs]
  CNY: [cny, rmb, yuan]
  KRW: [₩, krw]
  SEK: [sek]
  NOK: [nok]
  DKK: [dkk]
  PLN: [pln]
# Words that name a period without a number.
periods: {hourly: hour, daily: day, nightly: day, weekly: week, monthly: month, yearly: year, annually: year}
