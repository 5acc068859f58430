name: Ash
for: "asks what it commits the future to, and keeps the minutes of the generations"
model: fable
