"""What the formats with one word a row share: headers, columns and sentence ids."""
