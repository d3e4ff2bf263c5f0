// The enums of DateTime, which itself is a native type.
namespace System
{
    public enum DateTimeKind { Unspecified, Utc, Local }

    public enum DayOfWeek { Sunday, Monday, Tuesday, Wednesday, Thursday, Friday, Saturday }
}
