#!/usr/bin/env perl
# Usage: compile-commands.pl COMPILER FLAG... -- FILE...
# Prints a JSON compilation database in which each file is compiled with those flags.
use strict;
use warnings;
use Cwd;
use JSON::PP;

my @command;
push @command, shift while $ARGV[0] ne '--';
shift;
print JSON::PP->new->canonical->pretty->encode(
  [map { {directory => getcwd(), file => $_, arguments => [@command, '-c', $_]} } sort @ARGV]);
