source: data
outputs: {p: {}}
