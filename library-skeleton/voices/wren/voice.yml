name: Wren
for: "scouts quickly and widely for leads"
model: haiku
