self.double = (number) => number * 2;
