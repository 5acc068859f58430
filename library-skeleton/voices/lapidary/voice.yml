name: Lapidary
for: "Keeps the prism's rack: picks the lenses, and compares what they saw."
model: fable
