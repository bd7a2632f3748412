from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/London")
# By weekday, with Monday as 0.
HOURS = {1: (time(17), time(20)), 3: (time(17), time(20)), 5: (time(9), time(13))}


def today():
    return datetime.now(ZONE).date()


def next_opening_day(day):
    """That day itself, if we open on it."""
    while day.weekday() not in HOURS:
        day += timedelta(days=1)
    return day
