//! Moves values between the heap and the host.
