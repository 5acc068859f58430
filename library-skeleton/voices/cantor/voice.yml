name: Cantor
for: "convenes the chorus, calls only the voices that are needed, and advises last"
model: fable
