behaviours = {
}

other_sources = files(
)
